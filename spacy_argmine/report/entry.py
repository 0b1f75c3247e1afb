"""A document's row in the list, and the plain data from which the page draws it."""

import json
from collections import Counter
from typing import Any

from ..annotations import NOT_ARGUING
from ..collection.trends import carried
from ..own_labels import THESES
from ..record import Record
from .document import LINE, Reading, Unit
from .outline import Branch

_MAX_HEADLINE = 120


class Entry:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.reading = reading = Reading(record)
        self.meta = carried(record)
        self.share: float | None = record.get("argumentativeness")
        self.headline = _headline(reading)
        self.thesis = _thesis(record, reading.adus)
        self.lead = self.thesis or _top_paragraph(reading.scored, self.headline)
        self.arguing = [u for u in reading.units if u.label not in NOT_ARGUING]

    @property
    def order(self) -> tuple[float, ...]:
        """By the share as shown. Short texts tie often, so then by how much argues."""
        shown = -1 if self.share is None else int(100 * self.share + 0.5)
        sureness = sum(1 if u.score is None else u.score for u in self.arguing)
        return -shown, -len(self.arguing), -sureness

    def data(self) -> list[Any]:
        """What scripts/data.js reads. Lists are far smaller than named fields."""
        record, reading = self.record, self.reading
        places = {id(unit): place for place, unit in enumerate(reading.units)}
        evidence = record.get("topic_evidence") or {}

        def branch(node: Branch) -> list[Any]:
            links = [[*link[:3], hundredths(link.score)] for link in node.links]
            return [places[id(node.unit)], links, list(map(branch, node.children))]

        def passage(name: str) -> list[int]:
            best = max(evidence.get(name, ()), key=lambda p: p["weight"], default=None)
            return [best["start"], best["end"]] if best else []

        opened = [
            [detail(unit, reading.text) for unit in reading.units],
            [
                # Nearly every run is the whole of a unit, which says where it lies.
                [
                    places[id(unit)]
                    if unit and (start, end) == (unit.start, unit.end)
                    else [places.get(id(unit)), start, end]
                    for unit, start, end in runs
                ]
                for runs in reading.paragraphs
            ],
            [
                [m["start"], m["end"] - m["start"], m["label"], bool(m.get("negated"))]
                for m in reading.markers
            ],
            list(map(branch, reading.outline)),
        ]
        return [
            str(record.get("id") or ""),
            record["lang"],
            reading.key,
            record["text"],
            self.headline,
            list(self.meta.items()),
            # Rounding must not carry it to a half, or to nothing.
            self.share and max(1, int(self.share * 1e4)) / 1e4,
            places.get(id(self.lead)),
            [
                [unit.anchor, unit.start, unit.end, unit.label, hundredths(unit.score)]
                + [list(unit.topics.items())]
                for unit in reading.units
            ],
            [
                [name, stance["label"], *passage(name)]
                for name, stance in (record.get("topics") or {}).items()
            ],
            # As text, which is parsed only if the document is opened.
            json.dumps(opened, ensure_ascii=False, separators=(",", ":")),
        ]


def detail(unit: Unit, text: str | None = None) -> list[Any]:
    """Scores and evidence, in hundredths. Offsets count from the unit's start.

    Given the document's `text`, words that stand in it are told by their length.
    """

    def words(found: dict[str, Any]) -> str | int:
        stands = text is not None and text.startswith(found["text"], found["start"])
        return len(found["text"]) if stands else found["text"]

    return [
        list(unit.scores),
        [hundredths(p) for p in unit.scores.values()],
        [
            [words(found), hundredths(found["weight"]), found["start"] - unit.start]
            for found in unit.evidence
        ],
    ]


def hundredths(value: float | None) -> int | None:
    return None if value is None else round(100 * value)


def _thesis(record: Record, units: list[Unit]) -> Unit | None:
    """The one that most units aim at; of those, the likeliest."""
    aimed = Counter(relation["target"] for relation in record.get("relations") or ())
    theses = [i for i, unit in enumerate(units) if unit.label in THESES]
    if not theses:
        return None
    return units[max(theses, key=lambda i: (aimed[i], units[i].score or 0.0))]


def _top_paragraph(units: list[Unit], headline: str) -> Unit | None:
    """The row shows the headline anyway, so that counts only if it alone argues."""
    return max(
        units,
        key=lambda unit: (
            unit.label == "argumentative",
            unit.text != headline,
            unit.scores.get("argumentative", 0.0),
        ),
        default=None,
    )


def _headline(reading: Reading) -> str:
    """The first line, if it is short, no sentence, and followed by more."""
    text = reading.text
    line = LINE.search(text, len(text) - len(text.lstrip()))
    if line is None or not text[line.end() :].strip():
        return ""
    words = line[0].strip()
    wrapped = any(unit.start < line.end() < unit.end for unit in reading.units)
    is_sentence = words.endswith((".", "。", ",", "，", ":", "："))
    return "" if wrapped or is_sentence or len(words) > _MAX_HEADLINE else words
