"""What the annotation tools' tasks share: the prediction, and topics as text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from zlib import crc32

from ..annotations import ADUS, TOPIC_LABELS
from ..record import GRAPH_KINDS, Record, choose_units
from .corrections import by_offsets
from .graph import (
    CONTEXT,
    SECTIONS,
    Edge,
    Graph,
    Node,
    Note,
    Rename,
    key_of,
    topic_label,
)
from .jsonl import checked, json_line, parse

# Tools hand back a task's other keys. This one holds the record, as a string, since
# they would round its scores and its long numbers.
KEY = "argmine"

# Browsers show CRLF as one character, and databases refuse the others.
_UNSAFE = re.compile("\r(?=\n)|[\0\ud800-\udfff]")
_TOPIC = "topic:"  # with a stance, the label of a topic's line


class Mark(NamedTuple):
    """A span in a tool."""

    id: Any
    start: int
    end: int
    label: str
    place: str = ""
    topics: tuple[tuple[str, str], ...] | None = None


class Link(NamedTuple):
    source: Any  # ids of marks
    target: Any
    type: str
    place: str = ""


class Task(NamedTuple):
    text: str
    marks: list[Mark]
    links: list[Link]
    saved: str  # goes under KEY


def make_task(record: Record, units: str | None, topic_lines: bool = False) -> Task:
    """A mark's id is its index.

    With `topic_lines`, each topic is a marked line below the text, and a unit's stance
    is a link to it. That is for tools that have only spans and relations on one page.
    """
    section = choose_units(record, units, GRAPH_KINDS)
    text = _shown(record["text"])
    rows = record.get(section, ())
    marks = [
        Mark(i, u["start"], u["end"], u["label"] or CONTEXT, "", _topics(u))
        for i, u in enumerate(rows)
    ]
    relations = record.get("relations", ()) if section == "adus" else ()
    links = [Link(r["source"], r["target"], r["type"]) for r in relations]
    saved = {key: value for key, value in record.items() if key != "text"}
    saved["task"] = {"units": section, "text": _checksum(text)}
    if text != record["text"]:
        saved["text"] = record["text"]
    for name, line in _topic_lines(record).items() if topic_lines else ():
        start, label = len(text) + 2, _TOPIC + record["topics"][name]["label"]
        text += f"\n\n{line}"
        for mark in marks[: len(rows)]:
            stance = dict(mark.topics or ()).get(name, "unrelated")
            if stance != "unrelated":
                links.append(Link(mark.id, len(marks), stance))
        marks.append(Mark(len(marks), start, len(text), label))
    return Task(text, marks, links, json_line(saved))


def _shown(text: str) -> str:
    return _UNSAFE.sub(" ", text).replace("\r", "\n")


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _topics(unit: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    return tuple((name, s["label"]) for name, s in unit.get("topics", {}).items())


def _topic_lines(record: Record) -> dict[str, str]:
    claims = record.get("topic_claims", {})
    return {
        name: " ".join(_shown(f"[{claims.get(name) or name}]").split())
        for name in record.get("topics", ())
    }


@contextmanager
def shaped_as(tool: str, where: str) -> Iterator[None]:
    """JSON of another shape fails at the first key or type that differs."""
    try:
        yield
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise ValueError(f"{where}: this is not a task of {tool}: {cause}.") from None


def read_task(
    data: dict[str, Any],
    marks: list[Mark],
    links: list[Link] | None,
    where: str,
    rename: Rename,
    topic_lines: bool = False,
) -> Graph:
    """`data` has `text`, and KEY or else the `id` and `meta` of another source's task."""
    text = data["text"]
    if not isinstance(text, str):
        raise ValueError(f"{where}: expected a string under 'text'.")
    graph = Graph(str(data["id"]), text, [], file=where)
    graph.saved = {"meta": data.get("meta", {})}
    section = None
    lines: dict[str, range] = {}
    if data.get(KEY):
        section, lines = _restore(graph, data[KEY], topic_lines)
    old = by_offsets(graph.saved.get(section or "", ()))
    units, topics = {}, {}
    for mark in marks:
        if lines and mark.start >= len(graph.text):
            topics[mark.id] = _topic_of(graph, mark, lines, rename)
            continue
        start, end = mark.start, mark.end
        if (start, end) not in old and start >= 0 and graph.text[start:end].strip():
            # A selection made with the mouse takes in the spaces beside it.
            marked = graph.text[start:end]
            start += len(marked) - len(marked.lstrip())
            end -= len(marked) - len(marked.rstrip())
        units[mark.id] = len(graph.nodes)
        graph.nodes.append(
            Node(start, end, rename(mark.label), mark.place, mark.topics)
        )
    shown = next((key for key, name in SECTIONS.items() if name == section), "")
    graph.key = key_of(node.label for node in graph.nodes) or shown
    if not graph.key and (graph.nodes or section is None):
        graph.key = ADUS
    sides: dict[int, dict[str, str]] = {}
    edges = []
    for link in links or ():
        source, target = link.source, link.target
        if source in topics:  # an arrow to a topic means the same either way
            source, target = target, source
        if source not in units or (target not in units and target not in topics):
            raise graph.error(link.place, "an end of this relation is not a unit.")
        if target in topics:
            name = topics[target]
            side = topic_label(link.type, name, graph.where(link.place), rename)
            if sides.setdefault(units[source], {}).setdefault(name, side) != side:
                raise graph.error(link.place, f"the unit has two stances to '{name}'.")
        elif not link.type:
            raise graph.error(link.place, "this relation has no type. Give it one.")
        else:
            type_ = rename(link.type)
            edges.append(Edge(units[source], units[target], type_, place=link.place))
    if links is not None and graph.key == ADUS:
        graph.edges = edges
    elif edges:
        raise graph.error(edges[0], "paragraphs have no relations.")
    if lines and graph.key == ADUS:
        _set_sides(graph, sides, list(lines))
    return graph


def _restore(
    graph: Graph, saved: str, topic_lines: bool
) -> tuple[str, dict[str, range]]:
    """Give the graph its record. Returns the units shown, and each topic's line."""
    try:
        record = parse(saved)
        task = record.pop("task")
    except (ValueError, AttributeError, KeyError, TypeError):
        raise graph.error("", f"its '{KEY}' is damaged. Leave that as it is.") from None
    text = record.get("text")
    record = checked(record | {"text": ""}, graph.where(KEY))
    lines = {}
    for name, line in reversed(_topic_lines(record).items()) if topic_lines else ():
        if not graph.text.endswith(f"\n\n{line}"):
            raise graph.error("", f"the line of the topic '{name}' was changed.")
        lines[name] = range(len(graph.text) - len(line) - 2, len(graph.text))
        graph.text = graph.text[: lines[name].start]
    graph.id, graph.lang = str(record["id"]), record["lang"]
    if _checksum(graph.text) == task["text"]:
        graph.text = text or graph.text
    else:
        graph.note("", "Texts that were changed, and so lose their scores")
        kept = ("model", "meta", "topics", "topic_claims")
        record = {key: record[key] for key in kept if key in record}
    graph.saved = record | {"text": graph.text}
    graph.claims = record.get("topic_claims", {})
    if lines:
        graph.stances = {}
    return task["units"], dict(reversed(lines.items()))


def _topic_of(graph: Graph, mark: Mark, lines: dict[str, range], rename: Rename) -> str:
    """Take the document's stance from the mark on a topic's line."""
    name = next((name for name, line in lines.items() if mark.start in line), None)
    if name is None:
        raise graph.error(mark.place, f"bad offsets {mark.start}-{mark.end}.")
    label = mark.label.removeprefix(_TOPIC)
    label = topic_label(label, name, graph.where(mark.place), rename)
    stances = graph.stances or {}
    if stances.setdefault(name, label) != label:
        raise graph.error(mark.place, f"the document has two stances to '{name}'.")
    graph.stances = {name: stances[name] for name in lines if name in stances}
    return name


def _set_sides(
    graph: Graph, sides: dict[int, dict[str, str]], names: list[str]
) -> None:
    """A unit with no link to a topic is unrelated to it, if it was ever asked."""
    old = by_offsets(graph.saved.get("adus", ()))
    asked = any("topics" in unit for unit in old.values())
    for i, node in enumerate(graph.nodes):
        if asked or i in sides:
            had = old[node[:2]].get("topics", ()) if node[:2] in old else names
            found = dict.fromkeys(had, TOPIC_LABELS[-1]) | sides.get(i, {})
            graph.nodes[i] = node._replace(topics=tuple(found.items()))


def finished(graphs: Iterable[Graph], note: Note) -> Iterator[Graph]:
    """The tasks that a person has been through; of a file with none, all its tasks."""
    graphs = list(graphs)
    any_checked = any(graph.checked for graph in graphs)
    for graph in graphs:
        if not graph.checked:
            fate = "left out" if any_checked else "read as they are"
            note(f"Tasks that nobody has submitted, {fate}", graph.where(""))
        if graph.checked or not any_checked:
            yield graph
