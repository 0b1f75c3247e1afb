"""Training data as a table of texts, each with a topic and its author's stance."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any

from ..readers.header import find_column
from ..readers.table import Row
from .cells import remove_guards
from .graph import OUR_NAMES, Graph, Note, Rename, topic_label

_NAMES = {
    "text": ("text",),
    "topic": ("topic", "claim", "target"),
    "label": ("label", "stance"),
}
DOC_ID = ("doc_id", "doc id", "id")  # `analyze` calls the document `id`


def _columns(names: Sequence[str]) -> dict[str, Any]:
    return {field: find_column(names, known) for field, known in _NAMES.items()}


def _cell(cells: dict[str, Any], name: str | None) -> str:
    value = cells.get(name or "")
    return "" if value is None else remove_guards(str(value).strip())


def is_topic_table(names: Sequence[str], rows: Iterable[Row], rename: Rename) -> bool:
    """A table of units may name topics too. It has ids, and other labels."""
    columns = _columns(names)
    if not all(columns.values()):
        return False
    labels = {rename(_cell(cells, columns["label"])).lower() for _, cells in rows}
    if labels & {"for", "against"}:
        return True
    return not find_column(names, DOC_ID) and labels.isdisjoint(OUR_NAMES)


def is_topic_line(value: dict[str, Any]) -> bool:
    """Of JSONL. Other formats have no topic and no single label at the top."""
    columns = _columns(list(value))
    return all(columns.values()) and not isinstance(value[columns["label"]], list)


def read(
    names: Sequence[str],
    rows: Iterable[Row],
    file: str,
    *,
    rename: Rename,
    note: Note,
) -> list[Graph]:
    """A graph for each distinct text, with all the topics that rows give it."""
    columns = _columns(names)
    id_column, lang_column = find_column(names, DOC_ID), find_column(names, ["lang"])
    claim_column = find_column(names, ["claim"])  # beside it, `topic` is a short name
    for name in names:
        if name not in (*columns.values(), id_column, lang_column, claim_column):
            note("Columns not read", f"{file}, {name!r}")
    graphs: dict[str, Graph] = {}
    for number, (place, cells) in enumerate(rows, 1):
        where = f"{file}, {place}"
        text, topic, label = (_cell(cells, name) for name in columns.values())
        if not text or not topic:
            raise ValueError(f"{where}: the {'topic' if text else 'text'} is empty.")
        if not (label := topic_label(label, topic, where, rename)):
            note("Rows with no label, left out", where)
            continue
        id_ = _cell(cells, id_column) or f"{PurePath(file).stem}_{number}"
        graph = graphs.setdefault(text, Graph(id_, text, [], key="", file=where))
        graph.lang = graph.lang or _cell(cells, lang_column).lower() or None
        stances = graph.stances = graph.stances or {}
        claim = _cell(cells, claim_column) or topic
        # Under one name, a text may be asked several claims.
        name = topic if graph.claims.setdefault(topic, claim) == claim else claim
        graph.claims[name] = claim
        if stances.setdefault(name, label) != label:
            raise ValueError(
                f"{where}: this text is '{stances[name]}' to '{name}' further up, and "
                f"'{label}' here."
            )
    return list(graphs.values())
