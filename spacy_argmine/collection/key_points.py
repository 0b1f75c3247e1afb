"""The arguments that recur across a collection's documents."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import log
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc

from ..annotations import NOT_ARGUING
from ..record import Record, to_record
from ..text.normalize import NormalText
from .copies import originals, signature, wording
from .grouping import LEFT_OUT, group, reason_vectors
from .totals import SIDES, KeyPoint, Mark, Totals, gather

Encode = Callable[[list[str]], numpy.ndarray]

# In bytes of wording, which make Russian and Chinese comparable. Two people may well
# write the same short passage; a longer one is copied.
_COPIED_LENGTH = 64
# A passage that is much shorter or longer names its key point less clearly.
_CLEAR_LENGTH, _LENGTH_WEIGHT = 110, 0.08


class _Passage(NamedTuple):
    doc: int
    start: int
    end: int
    text: str
    normal: str  # without links, mentions and other noise


def key_points(
    docs: Iterable[Doc | Record], topic: str | None = None
) -> list[KeyPoint]:
    """The arguments that recur in analysed Docs or in records, most documents first.

    With a topic's name it groups the units that take a side on it, each side apart.
    Without one it groups the units that are not `neut`. Reposts count once.
    """
    if isinstance(docs, Doc | Mapping | str):
        raise TypeError(
            f"key_points takes many Docs or records, not one {type(docs).__name__}."
        )
    finder = Finder([topic])
    for number, doc in enumerate(docs):
        if not isinstance(doc, Doc | Mapping):
            raise TypeError(
                f"key_points takes analysed Docs or records, but item {number} is a "
                f"{type(doc).__name__}. Give it nlp.pipe(texts)."
            )
        record = to_record(doc) if isinstance(doc, Doc) else dict(doc)
        finder.add(record | {"id": record.get("id") or f"Document {number}"})
    return gather(finder.marks())


def with_key_points(records: Iterable[Record]) -> Iterator[Record]:
    """The records, each with the key `key_points`: of its topics, if they have any.

    They wait in a temporary file until the last has been read.
    """
    finder = Finder()
    with TemporaryFile("w+", encoding="ascii") as file:
        for record in records:
            finder.add(record)
            print(json.dumps(record), file=file)
        marks: dict[int, list[Mark]] = {}
        for doc, mark in finder.marks():
            marks.setdefault(doc, []).append(mark)
        file.seek(0)
        for doc, line in enumerate(file):
            yield json.loads(line) | {"key_points": marks.get(doc, [])}


class Finder:
    """Takes records one at a time, and keeps only their passages that argue."""

    def __init__(self, topics: list[str | None] | None = None) -> None:
        """`topics` are by default the first record's."""
        self._topics = topics
        self._totals = Totals()
        self._sides: dict[tuple[str | None, str | None], list[_Passage]] = {}
        self._signatures: dict[int, bytes] = {}  # of the documents that have passages

    def add(self, record: Record) -> None:
        doc = self._totals.documents
        if isinstance(record.get("error"), str):  # analyze_dask kept its place
            return self._totals.add({})
        record = {key: value for key, value in record.items() if value is not None}
        self._totals.add(record)
        self._topics = self._topics or list(record.get("topics") or [None])
        text = None
        for topic in self._topics:
            for side, unit in _arguing(record, topic):
                text = text or NormalText(record["text"], record.get("lang"))
                start, end = unit["start"], unit["end"]
                normal = text.cased[slice(*text.from_original(start, end))]
                if wording(normal):
                    quoted, normal = record["text"][start:end], " ".join(normal.split())
                    passage = _Passage(doc, start, end, quoted, normal)
                    self._sides.setdefault((topic, side), []).append(passage)
        if text is not None:
            self._signatures[doc] = signature(wording(text.cased))

    def marks(self, encode: Encode | None = None) -> Iterator[tuple[int, Mark]]:
        """Each member of each key point, with the index of its document."""
        # Sorted, here and below, so that the documents' order changes no group.
        docs = sorted(self._signatures, key=self._signatures.__getitem__)
        voices = dict(zip(docs, originals([self._signatures[doc] for doc in docs])))
        for (topic, side), passages in self._sides.items():
            claim = None if topic is None else self._totals.claims[topic]
            for text, members in _points(passages, claim, voices, encode):
                for passage, repeated in members:
                    yield (
                        passage.doc,
                        Mark(
                            topic=topic,
                            side=side,
                            text=text,
                            start=passage.start,
                            end=passage.end,
                            repeated=repeated,
                        ),
                    )


def _arguing(record: Record, topic: str | None) -> Iterator[tuple[str | None, Any]]:
    """The units that count, with their sides."""
    kind = "adus" if "adus" in record or topic is not None else "paragraphs"
    if topic is not None and topic not in (known := record.get("topics", {})):
        raise ValueError(
            f"{record['id']} has no topic {topic!r}. "
            + (
                f"Its topics are: {', '.join(map(repr, known))}."
                if known
                else "Analyse it with one: spacy_argmine.load(lang, topics=...)."
            )
        )
    # A document without text has no row of units in a table that was read back.
    if kind not in record and record["text"].strip():
        raise ValueError(
            f"{record['id']} has no units to find key points in. Analyse it with a "
            "pipeline such as spacy_argmine.load(lang)."
        )
    for unit in record.get(kind, ()):
        stance = (unit.get("topics") or {}).get(topic)
        if stance and stance["label"] in SIDES:
            yield stance["label"], unit
        elif topic is None and unit["label"] not in NOT_ARGUING:
            yield None, unit


def _points(
    passages: list[_Passage],
    claim: str | None,
    voices: dict[int, int],
    encode: Encode | None,
) -> Iterator[tuple[str, list[tuple[_Passage, bool]]]]:
    """Each key point's text, and its members with whether they are repeated."""
    if len({voices[passage.doc] for passage in passages}) < 2:
        return
    # Copies are grouped as one passage, or a flood of them would shift every group.
    texts = sorted({p.normal for p in passages}, key=lambda text: (len(text), text))
    firsts = originals([signature(wording(text)) for text in texts])
    rows = {first: row for row, first in enumerate(sorted(set(firsts)))}
    row_of = {text: rows[first] for text, first in zip(texts, firsts)}
    texts = [texts[first] for first in rows]
    lengths = [len(wording(text)) for text in texts]

    encode = encode or reason_vectors
    subject = None if claim is None else encode([NormalText(claim).cased])[0]
    labels, typical = group(encode(texts), subject)
    groups: dict[int, list[_Passage]] = {}
    for passage in passages:
        row = row_of[passage.normal]
        # One that fits nowhere is still a key point if several people wrote it.
        label = LEFT_OUT - row if labels[row] == LEFT_OUT else labels[row]
        groups.setdefault(label, []).append(passage)

    def unclearness(passage: _Passage) -> tuple[float, int, str]:
        row = row_of[passage.normal]
        misfit = _LENGTH_WEIGHT * abs(log(lengths[row] / _CLEAR_LENGTH))
        likeness = 0 if labels[row] == LEFT_OUT else float(typical[row])
        return round(misfit - likeness, 4), len(passage.text), passage.text

    for members in groups.values():
        said_in: dict[tuple[str, int], int] = {}  # the first document that said it
        repeated = []
        for doc, *_, normal in members:
            keys = [("document", voices[doc])]
            if lengths[row := row_of[normal]] >= _COPIED_LENGTH:
                keys.append(("passage", row))
            firsts = [said_in.setdefault(key, doc) for key in keys]
            repeated.append(min(firsts) != doc)
        if len({p.doc for p, again in zip(members, repeated) if not again}) > 1:
            yield min(members, key=unclearness).text, list(zip(members, repeated))
