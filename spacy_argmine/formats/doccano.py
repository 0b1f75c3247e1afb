"""doccano's JSONL, of a sequence labelling project with or without relations.

Its editor counts UTF-16 units, and its server stores offsets as they come.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import Any, TextIO

from ..record import Record
from .graph import Graph, Note, Rename
from .jsonl import Lines, json_line, objects, whole
from .tasks import KEY, Link, Mark, make_task, read_task, shaped_as
from .utf16 import Utf16

_SPANS = ("entities", "label", "labels")  # by the project's type and doccano's version
_FIELDS = ("start_offset", "end_offset", "label")
_NOT_CARRIED = ("id", "text", "relations", "Comments", "cats", *_SPANS)


def write_tasks(
    records: Iterable[Record], stream: TextIO, units: str | None = None
) -> None:
    for record in records:
        task = make_task(record, units, topic_lines=True)
        count = Utf16(task.text).from_points
        entities = [
            {"id": m.id, **dict(zip(_FIELDS, (count(m.start), count(m.end), m.label)))}
            for m in task.marks
        ]
        relations = [
            {"id": i, "from_id": link.source, "to_id": link.target, "type": link.type}
            for i, link in enumerate(task.links)
        ]
        line = {KEY: task.saved, "document": record["id"], "text": task.text}
        line |= {"entities": entities, "relations": relations}
        stream.write(json_line(line) + "\n")


def read(lines: Lines, file: str, *, rename: Rename, note: Note) -> Iterator[Graph]:
    for number, task in objects(lines, file):
        where = f"{file}, line {number}"
        with shaped_as("doccano", where):
            graph = _graph(task, f"{PurePath(file).stem}_{number}", where, rename)
        # An export has a file for each member, with every text in it.
        if graph.nodes or graph.stances or not graph.checked:
            yield graph
        else:
            note("Exported texts with nothing marked, left out", where)


def _graph(task: dict[str, Any], id_: str, where: str, rename: Rename) -> Graph:
    text = task["text"]
    section = next((name for name in _SPANS if name in task), _SPANS[0])
    marks = []
    for i, span in enumerate(task[section] or ()):
        place = f"{section}[{i}]"
        span = dict(zip(_FIELDS, span)) if isinstance(span, list) else span
        start, end = (whole(span, name, f"{where}, {place}") for name in _FIELDS[:2])
        marks.append(Mark(span.get("id", i), start, end, str(span["label"]), place))
    links = [
        Link(link["from_id"], link["to_id"], str(link["type"]), f"relations[{i}]")
        for i, link in enumerate(task.get("relations") or ())
    ]
    count: Callable[[int], int] = Utf16(text).to_points
    # A program that imported spans has most likely counted code points.
    by_program = not task.get(KEY) and _fit(text, marks, int) > _fit(text, marks, count)
    if not by_program:
        marks = [m._replace(start=count(m.start), end=count(m.end)) for m in marks]
    meta = {name: value for name, value in task.items() if name not in _NOT_CARRIED}
    data = task | {"id": task.get("id", id_), "meta": meta}
    linked = links if "relations" in task else None
    graph = read_task(data, marks, linked, where, rename, topic_lines=True)
    graph.checked = "id" in task  # doccano adds it
    if by_program:
        graph.note("", "Texts whose offsets fit only as code points, read so")
    if task.get("cats"):
        graph.note("", "Categories of whole texts, not read")
    return graph


def _fit(text: str, marks: list[Mark], count: Callable[[int], int]) -> bool:
    """Whether each span lies in the text, with no space or cut word at its edges."""
    for start, end in ((count(mark.start), count(mark.end)) for mark in marks):
        if end > len(text) or text[start:end] != text[start:end].strip():
            return False
        edges = (text[at - 1 : at + 1] for at in (start, end) if 0 < at < len(text))
        # Letters with a case, since Chinese puts no spaces between its words.
        if any(pair.isalpha() and pair.upper() != pair.lower() for pair in edges):
            return False
    return True
