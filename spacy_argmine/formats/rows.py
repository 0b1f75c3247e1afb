"""Results as flat rows: one for each unit, or for each document."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any

from spacy.tokens import Doc

from ..annotations import PARAGRAPH_LABELS, STANCE_LABELS
from ..collection.totals import Totals
from ..own_labels import THESES
from ..readers.header import column_key
from ..record import UNIT_KINDS, Record, choose_units, to_record
from .topic_columns import document_cells, topic_column, unit_cells, unit_columns

Row = dict[str, Any]

UNIT_COLUMNS = (
    *("id", "lang", "unit", "start", "end", "label", "score", "text"),
    *(f"score_{label}" for label in STANCE_LABELS),
    *("relation", "target", "markers", "argumentativeness"),
)
MODEL_COLUMN = "argmine_model"  # `model` is a likely name of a user's column
DOCUMENT_COLUMNS = (
    *("id", "lang", "argumentativeness", "key_text", "characters", "units"),
    *(*STANCE_LABELS, *PARAGRAPH_LABELS),
)


def to_records(doc: Doc, units: str | None = None) -> list[Row]:
    """A row for each unit of an analysed Doc, ready for `pandas.DataFrame`.

    `units` is "adus" or "paragraphs". The default is the paragraphs, if it has any.
    """
    rows = unit_rows(to_record(doc), units)
    return [{k: v for k, v in row.items() if k != "id"} for row in rows]


def units_of(record: Record) -> list[dict[str, Any]]:
    """The units of every kind."""
    return [unit for key in UNIT_KINDS for unit in record.get(key, ())]


def unit_rows(record: Record, units: str | None = None) -> list[Row]:
    key = choose_units(record, units)
    markers = sorted(record.get("markers", ()), key=lambda marker: marker["start"])
    starts = [marker["start"] for marker in markers]
    links = record.get("relations", ()) if key == "adus" else ()
    relations = {relation["source"]: relation for relation in reversed(links)}
    rows, added = [], unit_cells(record, key)
    for number, unit in enumerate(record.get(key, ())):
        start, end, scores = unit["start"], unit["end"], unit.get("scores") or {}
        relation = relations.get(number, {})
        inside = markers[bisect_left(starts, start) : bisect_left(starts, end)]
        values = (
            *(record["id"], record["lang"], number, start, end, unit["label"]),
            unit.get("score", scores.get(unit["label"])),
            record["text"][start:end],
            *map(scores.get, STANCE_LABELS),
            *(relation.get("type"), relation.get("target")),
            "; ".join(record["text"][m["start"] : m["end"]] for m in inside),
            record["argumentativeness"],
        )
        rows.append(dict(zip(UNIT_COLUMNS, values, strict=True)) | next(added))
        rows[-1] |= {
            f"score_{k}": p for k, p in scores.items() if k not in STANCE_LABELS
        }
    return rows


def document_row(record: Record, units: str | None = None) -> Row:
    """`key_text` is the thesis, or else the most argumentative paragraph."""
    every = units_of(record)
    labels = [unit["label"] for unit in every]
    key_units = [unit for unit in every if unit["label"] in THESES]
    if arguing := [unit for unit in every if unit["label"] == "argumentative"]:
        key_units = key_units or [max(arguing, key=lambda unit: unit["score"] or 0)]
    row = {
        **{key: record[key] for key in ("id", "lang", "argumentativeness")},
        "key_text": " ".join(record["text"][u["start"] : u["end"]] for u in key_units),
        "characters": len(record["text"]),
        "units": len(record.get(choose_units(record, units), ())),
    }
    if "adus" in record:
        row |= {label: labels.count(label) for label in STANCE_LABELS}
        row |= Counter(_count_column(label) for label in labels if _is_own(label))
    if "paragraphs" in record:
        row |= {label: labels.count(label) for label in PARAGRAPH_LABELS}
    return row | document_cells(record) | {MODEL_COLUMN: record.get("model")}


def _is_own(label: str) -> bool:
    return label not in (*STANCE_LABELS, *PARAGRAPH_LABELS, "")


def _count_column(own_label: str) -> str:
    return f"label_{own_label}"


def with_shared_columns(records: Iterable[Record]) -> Iterator[Record]:
    """One table's `Outlet` is another's `outlet`: both get the first spelling."""
    spellings: dict[str, str] = {}
    for record in records:
        own, meta = record["meta"], {}
        for name, value in own.items():
            first = spellings.setdefault(column_key(name), name)
            meta[name if first in own or first in meta else first] = value
        yield record | {"meta": meta}


class Spool:
    """Records kept on disk until the last has shown which columns they carry."""

    def __init__(self, records: Iterable[Record], units: str | None = None) -> None:
        self._units = units
        self._file = TemporaryFile("w+", encoding="ascii")  # noqa: SIM115
        self.totals = Totals()
        carried: dict[str, None] = {}
        counts: dict[str, None] = {}  # the columns of the user's own labels
        scores: dict[str, None] = {}
        for record in records:
            for unit in record.get("adus", ()):
                if _is_own(unit["label"]):
                    counts[_count_column(unit["label"])] = None
                for label in filter(_is_own, unit.get("scores") or ()):
                    scores[f"score_{label}"] = None
            self.totals.add(record)
            carried.update(dict.fromkeys(record["meta"]))
            print(json.dumps(record), file=self._file)
        at = UNIT_COLUMNS.index("relation")
        columns = (*UNIT_COLUMNS[:at], *scores, *UNIT_COLUMNS[at:])
        self._unit_columns = (*columns, *unit_columns(self.totals))
        topics = map(topic_column, self.totals.claims)
        self._document_columns = (*DOCUMENT_COLUMNS, *counts, *topics, MODEL_COLUMN)
        own = {n.casefold() for n in (*self._unit_columns, *self._document_columns)}
        taken = own | {name.casefold() for name in carried}
        self._names = {}
        for original in carried:
            name = original
            if name.casefold() in own:
                while name.casefold() in taken:
                    name = f"meta_{name}"
                taken.add(name.casefold())
            self._names[original] = name

    def close(self) -> None:
        self._file.close()

    def records(self) -> Iterator[Record]:
        self._file.seek(0)
        return map(json.loads, self._file)

    def units(self) -> Iterator[list[Any]]:
        """A header, and then the cells of each unit."""
        return self._table(
            self._unit_columns, lambda record: unit_rows(record, self._units)
        )

    def documents(self) -> Iterator[list[Any]]:
        columns = self._document_columns
        return self._table(columns, lambda record: [document_row(record, self._units)])

    def _table(
        self, columns: tuple[str, ...], rows_of: Callable[[Record], list[Row]]
    ) -> Iterator[list[Any]]:
        yield [*columns, *self._names.values()]
        for record in self.records():
            carried = [_flat(record["meta"].get(name)) for name in self._names]
            for row in rows_of(record):
                own = (row.get(column) for column in columns)
                yield [
                    round(v, 4) if isinstance(v, float) else v for v in own
                ] + carried


def _flat(value: Any) -> Any:
    nested = isinstance(value, dict | list)
    return json.dumps(value, ensure_ascii=False) if nested else value
