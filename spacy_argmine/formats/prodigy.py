"""Prodigy's JSONL for its `relations` interface, and what `db-out` gives back.

Its spans are made of tokens, whose offsets count code points.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import PurePath
from typing import Any, TextIO

from ..record import Record
from ..text.characters import HAN
from .graph import Graph, Note, Rename
from .jsonl import Lines, json_line, objects, whole
from .tasks import (
    KEY,
    Link,
    Mark,
    Task,
    finished,
    make_task,
    read_task,
    shaped_as,
)

_TOKEN = re.compile(rf"[{HAN}]|[^\W{HAN}]+|[^\w\s]+|\s+")


def write_tasks(
    records: Iterable[Record], stream: TextIO, units: str | None = None
) -> None:
    for record in records:
        task = make_task(record, units, topic_lines=True)
        tokens = _tokens(task)
        first = {token["start"]: token["id"] for token in tokens}
        last = {token["end"]: token["id"] for token in tokens}
        spans = [
            {
                "start": mark.start,
                "end": mark.end,
                "token_start": first[mark.start],
                "token_end": last[mark.end],  # inclusive
                "label": mark.label,
            }
            for mark in task.marks
        ]
        relations = [
            {
                "head": spans[link.source]["token_end"],
                "child": spans[link.target]["token_end"],
                "head_span": spans[link.source],
                "child_span": spans[link.target],
                "label": link.type,
            }
            for link in task.links
        ]
        line = {KEY: task.saved, "text": task.text, "meta": {"id": record["id"]}}
        marked = {"tokens": tokens, "spans": spans, "relations": relations}
        stream.write(json_line({**line, **marked}) + "\n")


def _tokens(task: Task) -> list[dict[str, Any]]:
    """None crosses the edge of a mark. As in spaCy, a single space is no token."""
    starts = {mark.start for mark in task.marks}
    ends = {mark.end for mark in task.marks}
    tokens: list[dict[str, Any]] = []
    for left, right in pairwise(sorted({0, len(task.text), *starts, *ends})):
        for match in _TOKEN.finditer(task.text, left, right):
            start, end = match.span()
            is_gap = match[0] == " " and start not in starts and end not in ends
            if is_gap and tokens and not tokens[-1]["ws"]:
                tokens[-1]["ws"] = True
                continue
            token = {"text": match[0], "start": start, "end": end, "id": len(tokens)}
            tokens.append(token | {"ws": False})
    return tokens


def read(lines: Lines, file: str, *, rename: Rename, note: Note) -> Iterator[Graph]:
    graphs: dict[Any, Graph] = {}
    for number, task in objects(lines, file):
        where, answer = f"{file}, line {number}", task.get("answer")
        if answer not in (None, "accept"):
            note("Tasks that were rejected or ignored, left out", where)
            continue
        with shaped_as("Prodigy", where):
            graph = _graph(task, f"{PurePath(file).stem}_{number}", where, rename)
            graph.checked = answer is not None
            same = (task.get("_input_hash", number), task.get(KEY), graph.text)
            if same in graphs:
                note("Tasks with several answers, the last one read", where)
            graphs[same] = graph
    return finished(graphs.values(), note)


def _graph(task: dict[str, Any], id_: str, where: str, rename: Rename) -> Graph:
    def bounds(span: Any, place: str) -> tuple[int, int]:
        at = f"{where}, {place}"
        return whole(span, "start", at), whole(span, "end", at)

    if not task.keys() & {"spans", "tokens", "answer"}:
        raise KeyError("spans")
    marks = []
    for i, span in enumerate(task.get("spans") or ()):
        found = bounds(span, place := f"spans[{i}]")
        marks.append(Mark(found, *found, str(span["label"]), place))
    links = []
    for i, link in enumerate(task.get("relations") or ()):
        place = f"relations[{i}]"
        head, child = (bounds(link[end], place) for end in ("head_span", "child_span"))
        links.append(Link(head, child, str(link["label"]), place))
    meta = dict(task.get("meta") or {})
    data = task | {"id": meta.pop("id", id_), "meta": meta}
    linked = links if "relations" in task else None
    graph = read_task(data, marks, linked, where, rename, topic_lines=True)
    if task.get("accept"):
        graph.note("", "Categories of whole texts, not read")
    return graph
