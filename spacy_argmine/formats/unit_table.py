"""A table with a unit a row: training data, or a result of `analyze`, corrected."""

import re
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ..annotations import PARAGRAPHS
from ..lang import get_profile
from ..readers.header import find_column
from ..readers.limits import MAX_DOCUMENT_CHARS
from ..readers.table import Row, Table, read_sheets
from . import topic_table
from .cells import continuation, remove_guards
from .graph import Edge, Graph, Node, Note, Rename, default_key, join_units, key_of
from .label_map import without_zero_fraction
from .sheet_results import OWN_COLUMNS, Results, number

_REQUIRED = ("doc_id", "text", "label")
# A workbook's other sheets, by the columns that only they have.
_DOCUMENTS, _TOPICS = {"id", "key_text", "characters"}, {"topic", "claim", "share_for"}
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


class _Row(NamedTuple):
    place: str
    cells: dict[str, Any]
    doc_id: str
    text: str
    label: str
    lang: str = ""
    unit: str = ""  # the name that other rows' `target` calls it by
    relation: str = ""
    target: str = ""


def read(
    path: Path, *, lang: str | None, encoding: str | None, rename: Rename, note: Note
) -> list[Graph]:
    """A graph for each `doc_id`. Its text is its rows' texts, in their order."""
    try:
        names, units, of_documents, of_topics = _sheets(path, encoding)
        is_topic_table = topic_table.is_topic_table(names, units, rename)
        columns = {} if is_topic_table else _columns(names)
        rows = [] if is_topic_table else list(_rows(units, columns, rename))
    except ValueError as error:
        at_row = str(error).startswith(("row ", "line ", "sheet "))
        raise ValueError(f"{path}{',' if at_row else ':'} {error}") from None
    if is_topic_table:
        return topic_table.read(names, units, str(path), rename=rename, note=note)
    results = Results(names, units, of_documents, of_topics, rename)
    for name in () if results.ours else names:
        if name not in (*columns.values(), *results.columns):
            note("Columns not read", f"{path}, {name!r}")
    if results.has_key_points:
        note("Tables whose key points were not read", str(path))
    labels: dict[str | None, list[str]] = {}
    for row in rows:
        labels.setdefault(row.lang or lang, []).append(row.label)
    keys = {x: key_of(found) or default_key(x or "xx") for x, found in labels.items()}
    graphs = []
    for own in _documents(rows, str(path), note):
        own = _in_order(own) if results.ours else own
        graph = _graph(own, keys[own[0].lang or lang], str(path), results.ours)
        results.add_to(graph, [(row.place, row.cells) for row in own])
        if _ROUNDED.fullmatch(graph.id):
            what = "Ids that a spreadsheet has rounded, and so match no other file's"
            graph.note(own[0].place, what)
        graphs.append(graph)
    graphs += results.without_units(str(path))
    results.settle_authors()
    return graphs


def _sheets(
    path: Path, encoding: str | None
) -> tuple[list[str], list[Row], list[Row], list[Row]]:
    """The units' columns, and the rows of units, of documents and of topics."""
    # With hidden rows, since a filter left on must not cut a document short.
    expected = (*_REQUIRED, "key_text", "claim")
    sheets = list(read_sheets(path, encoding, expected, with_hidden_rows=True).values())

    def having(names: set[str]) -> list[Table]:
        return [table for table in sheets if names <= set(table.columns)]

    if having(OWN_COLUMNS):  # a result, whose other sheets are made from the units
        units = having({"text", "label"})
    else:
        units = [table for table in sheets if find_column(table.columns, _REQUIRED)]
    units = units or sheets
    columns = dict.fromkeys(name for table in units for name in _whole_columns(table))
    documents, topics = (_whole_rows(having(x)) for x in (_DOCUMENTS, _TOPICS))
    return list(columns), _whole_rows(units), documents, topics


def _continuations(table: Table) -> dict[str, list[str]]:
    """The columns in which a workbook of `analyze` goes on with long texts."""
    present = set(table.columns).__contains__
    return {
        name: list(takewhile(present, (continuation(name, n) for n in count(1))))
        for name in table.columns
    }


def _whole_columns(table: Table) -> list[str]:
    rests = {rest for names in _continuations(table).values() for rest in names}
    return [name for name in table.columns if name not in rests]


def _whole_rows(tables: list[Table]) -> list[Row]:
    rows = []
    for table in tables:
        continuations = _continuations(table)
        for place, given in table.rows:
            cells = {k: "" if v is None else str(v) for k, v in given.items()}
            for name, rests in continuations.items():
                cells[name] = "".join(cells.get(part, "") for part in (name, *rests))
            rows.append((place, cells))
    return rows


def _columns(names: list[str]) -> dict[str, str]:
    """The table's name for each field of a row that it has."""
    found = {
        field: find_column(names, topic_table.DOC_ID if field == "doc_id" else [field])
        for field in _Row._fields[2:]
    }
    if {*OWN_COLUMNS, "id"} <= set(names):  # a `doc_id` is then a carried column
        found["doc_id"] = "id"
    for field in _REQUIRED:
        if found[field] is None:
            raise ValueError(
                f"there is no column '{field}'. The header must name doc_id, text and "
                f"label; this file's columns are: {', '.join(map(repr, names)) or 'none'}."
            )
    # Alone, these mean other things: in stance corpora, `target` is the topic.
    if not (found["relation"] and found["target"]):
        found |= dict.fromkeys(("unit", "relation", "target"))
    return {field: name for field, name in found.items() if name}


def _rows(units: list[Row], columns: dict[str, str], rename: Rename) -> Iterator[_Row]:
    for place, cells in units:
        values = {field: cells.get(name, "").strip() for field, name in columns.items()}
        row = _Row(place, cells, **values)
        if not row.doc_id:
            raise ValueError(f"{place}: the doc_id is empty. Every row needs one.")
        if not row.text:
            raise ValueError(f"{place}: the text is empty.")
        if bool(row.relation) != bool(row.target):
            raise ValueError(f"{place}: fill in both relation and target, or neither.")
        yield row._replace(
            doc_id=remove_guards(row.doc_id),
            text=remove_guards(row.text),
            label=rename(row.label),
            lang=row.lang.lower(),
            unit=without_zero_fraction(row.unit),
            relation=row.relation and rename(row.relation),
            target=without_zero_fraction(row.target),
        )


def _documents(rows: list[_Row], file: str, note: Note) -> list[list[_Row]]:
    documents: list[list[_Row]] = []
    by_id: dict[str, list[_Row]] = {}
    for previous, row in zip([None, *rows], rows):
        units = by_id.get(row.doc_id)
        # `analyze` keeps repeated ids, and counts each document's units from 0.
        if units and row.unit == units[0].unit == "0":
            note("Documents with the id of an earlier one", f"{file}, {row.place}")
            units = None
        if units is None:
            documents.append(units := [])
            by_id[row.doc_id] = units
        elif previous and row.doc_id != previous.doc_id and _offset(row) is None:
            note("Rows joined to a document further up", f"{file}, {row.place}")
        units.append(row)
    return documents


def _offset(row: _Row, name: str = "start") -> int | None:
    value = number(row.cells.get(name))
    return (
        int(value) if value is not None and 0 <= value <= MAX_DOCUMENT_CHARS else None
    )


def _in_order(rows: list[_Row]) -> list[_Row]:
    """However they were sorted. A row that was added stays below the one above it."""
    starts, start = [], 0
    for row in rows:
        given = _offset(row)
        starts.append(start := start if given is None else given)
    return [rows[i] for i in sorted(range(len(rows)), key=starts.__getitem__)]


def _at_offsets(rows: list[_Row], separator: str) -> tuple[str, list[Node]]:
    """What stood between the units is lost, and becomes white space."""
    nodes: list[Node] = []
    pieces, end = [], 0
    for row in rows:
        text, start, stop = row.text, _offset(row), _offset(row, "end")
        if start is None or start < end:
            start = end + bool(nodes)
        elif stop == start + len(text) + text.count("\n"):  # a workbook drops each CR
            text = text.replace("\n", "\r\n")
        gap = start - end
        pieces += [separator * gap if gap < 2 else "\n".rjust(gap), text]
        end = start + len(text)
        nodes.append(Node(start, end, row.label, row.place))
    return "".join(pieces), nodes


def _graph(rows: list[_Row], key: str, file: str, ours: bool) -> Graph:
    separator = "\n" if key == PARAGRAPHS else " "
    if ours:
        # Where no space stands between words, a gap between units is a line break.
        unspaced = get_profile(rows[0].lang).split_words is not None
        text, nodes = _at_offsets(rows, "\n" if unspaced else separator)
    else:
        text, nodes = join_units(((r.text, r.label, r.place) for r in rows), separator)
    graph = Graph(rows[0].doc_id, text, nodes, key=key, file=file, gaps_lost=True)
    for row in rows:
        graph.lang = graph.lang or row.lang or None
        if row.lang and row.lang != graph.lang:
            raise graph.error(
                row.place, f"this doc_id is in '{graph.lang}' further up."
            )
    if ours or any(row.target for row in rows):
        graph.edges = list(_edges(graph, rows)) or None
    return graph


def _edges(graph: Graph, rows: list[_Row]) -> Iterator[Edge]:
    named = any(row.unit for row in rows)
    index: dict[str, int] = {}
    for i, row in enumerate(rows):
        name = row.unit if named else str(i)
        if name and index.setdefault(name, i) != i:
            raise graph.error(row.place, f"the document has a unit '{name}' already.")
    for i, row in enumerate(rows):
        if not row.target:
            continue
        if row.target not in index:
            how = "by the column 'unit'" if named else "by their order, from 0"
            raise graph.error(
                row.place,
                f"the document has no unit '{row.target}'. Its units go {how}.",
            )
        yield Edge(i, index[row.target], row.relation, place=row.place)
