"""One record's text, cut up the way the page shows it."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..annotations import PARAGRAPH_LABELS, STANCE_LABELS
from ..own_labels import THESES
from ..record import GRAPH_KINDS, Record, choose_units
from .outline import Branch, outline

LINE = re.compile("[^\n\r\v\f\x85\u2028\u2029]+")
_OWN_COLOURS = 6  # in base.css


@dataclass
class Unit:
    key: str  # of the record
    number: int  # from 1, in the order of the text
    start: int
    end: int
    text: str
    label: str
    scores: dict[str, float]  # of a paragraph, only that of "argumentative"
    evidence: list[dict[str, Any]]
    topics: dict[str, str]  # its side, by the name of each topic that it speaks of
    is_heading: bool = False  # a paragraph that holds ADUs shows only its tag

    @property
    def anchor(self) -> str:
        return f"{self.key[0]}{self.number}"

    @property
    def short_name(self) -> str:
        return f"¶{self.number}" if self.is_heading else str(self.number)

    @property
    def score(self) -> float | None:
        """The probability of its own label."""
        if self.label == "non_argumentative" and "argumentative" in self.scores:
            return 1 - self.scores["argumentative"]
        return self.scores.get(self.label)


class Run(NamedTuple):
    """A unit, or text between units."""

    unit: Unit | None
    start: int
    end: int


class Reading:
    """The text, shown once with every kind of units that the record has."""

    def __init__(self, record: Record) -> None:
        self.text: str = record["text"]
        # Of the units that the text is cut into.
        self.key = choose_units(record, prefer=GRAPH_KINDS) or "plain"
        self.adus = _units_of(record, "adus")
        self.scored = sorted(_units_of(record, "paragraphs"), key=lambda u: u.number)
        self.units = sorted([*self.scored, *self.adus], key=lambda unit: unit.start)
        self.paragraphs = _paragraphs(self.text, self.units)
        relations = record.get("relations")
        self.outline: list[Branch] = outline(self.adus, relations) if relations else []
        markers = [row for row in record.get("markers") or () if row["label"]]
        self.markers = sorted(markers, key=lambda row: row["start"])
        self._starts = [row["start"] for row in self.markers]

    @property
    def marker_counts(self) -> list[tuple[str, int]]:
        return Counter(row["label"] for row in self.markers).most_common()

    def pieces(self, run: Run) -> list[tuple[str, dict[str, Any] | None]]:
        """A run's text, cut at its markers. One that reaches beyond it is clipped."""
        pieces: list[tuple[str, dict[str, Any] | None]] = []
        _, start, end = run
        first = max(0, bisect_right(self._starts, start) - 1)
        for row in self.markers[first : bisect_right(self._starts, end)]:
            left, right = max(start, row["start"]), min(end, row["end"])
            if left < right:
                pieces += [(self.text[start:left], None), (self.text[left:right], row)]
                start = right
        return [*pieces, (self.text[start:end], None)]


def label_styles(labels: Iterable[str]) -> dict[str, str]:
    """Each label's class in the style sheet. Users' own take colours in turn."""
    styles = {label: label for label in (*STANCE_LABELS, *PARAGRAPH_LABELS)}
    styles |= dict.fromkeys(THESES, "mcl") | dict.fromkeys(("", "other"), "neut")
    own = sorted(set(labels) - styles.keys())
    return styles | {label: f"own{i % _OWN_COLOURS}" for i, label in enumerate(own)}


def _units_of(record: Record, key: str) -> list[Unit]:
    """The units in the record's order, which its relations index."""
    rows = record.get(key) or []
    order = sorted(range(len(rows)), key=lambda i: (rows[i]["start"], rows[i]["end"]))
    numbers = {index: number for number, index in enumerate(order, 1)}
    units = []
    for index, row in enumerate(rows):
        score = row.get("score")
        scores = {"argumentative": score} if key == "paragraphs" else row.get("scores")
        sides = {name: s["label"] for name, s in (row.get("topics") or {}).items()}
        units.append(
            Unit(
                key=key,
                number=numbers[index],
                start=row["start"],
                end=row["end"],
                text=record["text"][row["start"] : row["end"]],
                label=row["label"],
                scores={k: p for k, p in (scores or {}).items() if p is not None},
                evidence=row.get("evidence") or [],
                topics={k: side for k, side in sides.items() if side != "unrelated"},
                is_heading=key == "paragraphs" and "adus" in record,
            )
        )
    return units


def _paragraphs(text: str, units: list[Unit]) -> list[list[Run]]:
    """A line break starts a paragraph unless it lies inside a unit."""
    paragraphs: list[list[Run]] = [[]]

    def add_gap(start: int, end: int) -> None:
        for line in LINE.finditer(text, start, end):
            if line.start() > start:
                paragraphs.append([])
            paragraphs[-1].append(Run(None, *line.span()))
            start = line.end()
        if start < end:
            paragraphs.append([])

    done = 0
    for unit in units:
        add_gap(done, unit.start)
        # Units that a user set may overlap. The text is still shown once.
        end = unit.start if unit.is_heading else unit.end
        start, done = max(done, unit.start), max(done, end)
        paragraphs[-1].append(Run(unit, start, done))
    add_gap(done, len(text))
    return [
        runs
        for runs in paragraphs
        if any(run.unit or text[run.start : run.end].strip() for run in runs)
    ]
