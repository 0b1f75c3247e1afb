"""The XML of the Lancaster Corpus of Mandarin Chinese."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ..annotations import PARAGRAPHS
from .graph import Graph, Rename, join_units
from .xml import parse_xml, required


class Word(NamedTuple):
    text: str
    pos: str
    is_punct: bool  # a <c>, not a <w>


class Paragraph(NamedTuple):
    sample: str  # "B01"
    number: int  # from 1 within the sample
    sentences: list[list[Word]]

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)


def read(data: bytes, file: str, encoding: str | None = None) -> list[Paragraph]:
    """Every paragraph of one category's file. Some are empty, or only a <gap>."""
    paragraphs = []
    for sample in parse_xml(data, file, "LCMC", encoding).iter("file"):
        name = required(sample, "ID", file)
        for number, paragraph in enumerate(sample.iter("p"), 1):
            sentences: dict[object, list[Word]] = {}
            for word in paragraph.iter("w", "c"):
                if text := (word.text or "").strip():
                    sentences.setdefault(word.getparent(), []).append(
                        Word(text, word.get("POS", ""), word.tag == "c")
                    )
            paragraphs.append(Paragraph(name, number, list(sentences.values())))
    return paragraphs


def samples(
    paragraphs: Iterable[Paragraph], file: str, *, rename: Rename
) -> Iterator[Graph]:
    """A document for each sample, with the corpus's words, tags and sentences.

    The corpus has no labels, so a paragraph is unmarked unless `rename` knows its
    category's letter.
    """
    for name, group in groupby(paragraphs, lambda paragraph: paragraph.sample):
        label = rename(name[0])
        label = "" if label == name[0] else label
        graph = Graph(name, "", [], key=PARAGRAPHS, file=file)
        units: list[tuple[str, str, str]] = []
        tokens: list[tuple[str, str, bool]] = []
        for paragraph in group:
            place = f"sample {name}, paragraph {paragraph.number}"
            if not paragraph.sentences:
                graph.note(place, "Paragraphs with no words, left out")
                continue
            if units:
                tokens.append(("\n", "_SP", False))
            units.append((paragraph.text, label, place))
            for sentence in paragraph.sentences:
                tokens += [(w.text, w.pos, i == 0) for i, w in enumerate(sentence)]
        graph.text, graph.nodes = join_units(units, "\n")
        graph.tokens = dict(
            zip(("words", "tags", "sent_starts"), map(list, zip(*tokens)))
        )
        yield graph
