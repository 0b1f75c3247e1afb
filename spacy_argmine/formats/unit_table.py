"""Training data as a table with a unit a row."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..annotations import PARAGRAPHS
from .graph import Graph, default_key, join_units, key_of
from .table import find_column, read_table

# Each column's names. `analyze` calls the document `id`.
_COLUMNS = (("doc_id", "doc id", "id"), ("text",), ("label",))
# The apostrophe that keeps a spreadsheet from taking a text for a formula.
_GUARD = re.compile(r"^'(?=[-+=@－＋＝＠])")


class _Row(NamedTuple):
    doc_id: str
    text: str
    label: str
    place: str


def read(
    path: Path, *, lang: str, encoding: str | None, rename: Callable[[str], str]
) -> list[Graph]:
    """A graph for each `doc_id`. Its text is its rows' texts, in their order."""
    try:
        rows = list(_rows(path, encoding, rename))
    except ValueError as error:
        at_row = str(error).startswith(("row ", "line ", "sheet "))
        raise ValueError(f"{path}{',' if at_row else ':'} {error}") from None
    key = key_of(row.label for row in rows) or default_key(lang)
    graphs: dict[str, Graph] = {}
    units: dict[str, list[tuple[str, str, str]]] = {}
    previous = None
    for row in rows:
        if row.doc_id not in graphs:
            graphs[row.doc_id] = Graph(row.doc_id, "", [], key=key, file=str(path))
        elif row.doc_id != previous:
            graphs[row.doc_id].note(row.place, "Rows joined to a document further up")
        units.setdefault(row.doc_id, []).append((row.text, row.label, row.place))
        previous = row.doc_id
    for graph in graphs.values():
        separator = "\n" if key == PARAGRAPHS else " "
        graph.text, graph.nodes = join_units(units[graph.id], separator)
    return list(graphs.values())


def _rows(
    path: Path, encoding: str | None, rename: Callable[[str], str]
) -> Iterator[_Row]:
    table = read_table(path, encoding, [names[0] for names in _COLUMNS])
    columns = []
    for names in _COLUMNS:
        column = find_column(table.columns, names)
        if column is None:
            found = ", ".join(map(repr, table.columns)) or "none"
            raise ValueError(
                f"there is no column '{names[0]}'. The header must name doc_id, text "
                f"and label; this file's columns are: {found}."
            )
        columns.append(column)
    for place, cells in table.rows:
        values = (cells.get(column) for column in columns)
        doc_id, text, label = ("" if v is None else str(v).strip() for v in values)
        if not doc_id:
            raise ValueError(f"{place}: the doc_id is empty. Every row needs one.")
        if not text:
            raise ValueError(f"{place}: the text is empty.")
        yield _Row(doc_id, _GUARD.sub("", text), rename(label), place)
