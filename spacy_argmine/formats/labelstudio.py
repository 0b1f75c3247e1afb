"""Label Studio: tasks with predictions, their labelling config, and its JSON export."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import PurePath
from typing import Any, TextIO

from lxml import etree

from ..annotations import PARAGRAPH_LABELS, RELATION_TYPES, STANCE_LABELS, TOPIC_LABELS
from ..record import GRAPH_KINDS, Record, choose_units
from .graph import Graph, Note, Rename, topic_label
from .jsonl import json_line, parse, whole
from .tasks import (
    KEY,
    Link,
    Mark,
    finished,
    make_task,
    read_task,
    shaped_as,
)
from .utf16 import Utf16
from .xml import xml_safe

_COLOURS = {"mcl": "#e0a800", "pro": "#1f77b4", "opp": "#d9541e", "neut": "#999999"}
_COLOURS |= {"argumentative": "#1f77b4", "non_argumentative": "#999999"}
_OTHER_COLOURS = ("#2ca02c", "#9467bd", "#17becf", "#e377c2", "#8c564b", "#bcbd22")
_CHOICE = re.compile(r"(unit_)?topic_(.*)", re.DOTALL)


def write_tasks(
    records: Iterable[Record], stream: TextIO, units: str | None = None
) -> str:
    """Returns the labelling config for these tasks."""
    labels: dict[str, None] = {}
    claims: dict[str, str] = {}
    stream.write("[")
    for number, record in enumerate(records):
        task = make_task(record, units)
        kind = choose_units(record, units, GRAPH_KINDS)
        labels |= dict.fromkeys(_label_set(record, kind))
        labels |= dict.fromkeys(mark.label for mark in task.marks)
        result = [item for mark in task.marks for item in _region(mark, task.text)]
        result += map(_relation, task.links)
        for name, stance in record.get("topics", {}).items():
            claims[name] = record.get("topic_claims", {}).get(name, name)
            result.append(_item(_control(name), "choices", stance["label"]))
        prediction = {"model_version": record["model"] or "corrected", "result": result}
        data = {KEY: task.saved, "document": record["id"], "text": task.text}
        line = json_line({"data": data, "predictions": [prediction]})
        stream.write(f"{',' * bool(number)}\n{line}")
    stream.write("\n]\n")
    return _config(list(labels or STANCE_LABELS), claims)


def _label_set(record: Record, kind: str) -> Iterable[str]:
    """The labels to offer, of which a document may use only some."""
    if kind != "adus":
        return PARAGRAPH_LABELS if kind else ()
    units = record["adus"]
    known = [label for u in units for label in u.get("scores") or [u["label"]] if label]
    ours = set(known) & set(STANCE_LABELS) - {"neut"} or set(known) == {"neut"}
    return [*STANCE_LABELS, *known] if ours else known


def _control(topic: str, of_unit: bool = False) -> str:
    """A name holds only letters and digits, whatever the topic's does."""
    name = re.sub(r"[^A-Za-z0-9]", lambda m: f"_{ord(m[0]):x}_", topic)
    return f"{'unit_' * of_unit}topic_{name}"


def _item(control: str, type_: str, label: str, **value: Any) -> dict[str, Any]:
    names = {"from_name": control, "to_name": "text", "type": type_}
    return names | {"value": value | {type_: [label]}}


def _region(mark: Mark, text: str) -> Iterator[dict[str, Any]]:
    """Its choices share its id."""
    span = {"start": mark.start, "end": mark.end, "text": text[mark.start : mark.end]}
    yield {"id": f"u{mark.id}"} | _item("label", "labels", mark.label, **span)
    for name, label in mark.topics or ():
        choice = _item(_control(name, of_unit=True), "choices", label, **span)
        yield {"id": f"u{mark.id}"} | choice


def _relation(link: Link) -> dict[str, Any]:
    ends = {"from_id": f"u{link.source}", "to_id": f"u{link.target}"}
    return ends | {"type": "relation", "direction": "right", "labels": [link.type]}


def _config(labels: list[str], claims: dict[str, str]) -> str:
    def add(parent: Any, tag: str, **attributes: str) -> Any:
        return etree.SubElement(parent, tag, attributes)

    def choices(parent: Any, name: str, heading: str, **more: str) -> None:
        # After a dollar sign, a word would name a field of the task.
        add(parent, "Header", value=xml_safe(heading).replace("$", "＄"), size="5")
        control = add(parent, "Choices", name=name, toName="text", showInline="true")
        control.attrib.update(more)
        for label in TOPIC_LABELS:
            add(control, "Choice", value=label)

    view, colours = etree.Element("View"), cycle(_OTHER_COLOURS)
    control = add(view, "Labels", name="label", toName="text")
    for label in labels:
        colour = _COLOURS.get(label) or next(colours)
        add(control, "Label", value=xml_safe(label), background=colour)
    add(view, "Text", name="text", value="$text")
    relations = add(view, "Relations", choice="single")
    for name in RELATION_TYPES:
        add(relations, "Relation", value=name)
    for name, claim in claims.items():
        choices(view, _control(name), f"The author, on: {claim}")
        selected = add(view, "View", visibleWhen="region-selected")
        heading = f"The selected unit, on: {claim}"
        choices(selected, _control(name, of_unit=True), heading, perRegion="true")
    return etree.tostring(view, encoding="unicode", pretty_print=True)


def read(text: str, file: str, *, rename: Rename, note: Note) -> Iterator[Graph]:
    """A graph for each task: of its annotation, or else of its prediction."""
    try:
        tasks = parse(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{file}, line {error.lineno}: not JSON ({error.msg}). Export as JSON."
        ) from None
    graphs = []
    for number, task in enumerate(tasks if isinstance(tasks, list) else [tasks], 1):
        where = f"{file}, task {number}"
        with shaped_as("Label Studio", where):
            if "data" not in task and "annotation_id" in task:
                raise ValueError(
                    f"{file}: JSON-MIN leaves out the relations. Export as JSON."
                )
            given = task.get("annotations") or []
            done = [one for one in given if not one.get("was_cancelled")]
            if given and not done:
                note("Tasks that were skipped, left out", where)
                continue
            if len(done) > 1:
                note("Tasks with several annotations, the latest one read", where)
            predicted = [p for p in task.get("predictions") or () if type(p) is dict]
            chosen = max(reversed(done or predicted), key=_precedence, default={})
            id_ = task.get("id", f"{PurePath(file).stem}_{number}")
            graph = _graph(task["data"], chosen.get("result") or [], id_, where, rename)
            graph.checked = bool(done)
            graphs.append(graph)
    return finished(graphs, note)


def _precedence(annotation: dict[str, Any]) -> tuple[bool, str]:
    return bool(annotation.get("ground_truth")), annotation.get("updated_at") or ""


def _graph(
    data: dict[str, Any], result: list[Any], id_: Any, where: str, rename: Rename
) -> Graph:
    texts = [name for name, value in data.items() if isinstance(value, str)]
    field = texts[0] if len(texts) == 1 else "text"
    text, notes = data[field], []
    meta = {k: v for k, v in data.items() if k not in (field, "id")}
    counting = _Counting(text)
    marks, links = [], []
    stances: dict[Any, dict[str, str]] = {}  # by the region; None for the document
    for i, item in enumerate(result):
        place, kind, value = f"result[{i}]", item["type"], item.get("value", {})
        at = f"{where}, {place}"
        if kind == "labels":
            start, end = whole(value, "start", at), whole(value, "end", at)
            found = counting.find(start, end, value.get("text"))
            if found is None:
                notes.append((place, "Units whose quote is not at their offsets"))
            label = _only(value.get("labels"), at)
            marks.append(Mark(item.get("id", i), *found or (start, end), label, place))
        elif kind == "relation":
            ends = [item["from_id"], item["to_id"]]
            if item.get("direction") == "bi":
                raise ValueError(f"{at}: the relation points both ways. Choose one.")
            source, target = ends[::-1] if item.get("direction") == "left" else ends
            links.append(Link(source, target, _only(item.get("labels"), at), place))
        elif kind == "choices" and (match := _CHOICE.fullmatch(item["from_name"])):
            name = re.sub(r"_([0-9a-f]{1,5})_", _character, match[2])
            if label := topic_label(_only(value["choices"], at), name, at, rename):
                stances.setdefault(item["id"] if match[1] else None, {})[name] = label
        else:
            notes.append((place, "Results of other kinds, not read"))
    if stances.keys() - {None}:
        marks = [m._replace(topics=tuple(stances.get(m.id, {}).items())) for m in marks]
    task = {"text": text, "id": data.get("id", id_), "meta": meta, KEY: data.get(KEY)}
    linked = links if links or KEY in data else None
    graph = read_task(task, marks, linked, where, rename)
    if None in stances or "topics" in graph.saved:
        graph.stances = stances.get(None, {})
    for place, what in notes:
        graph.note(place, what)
    return graph


def _character(code: re.Match[str]) -> str:
    return chr(int(code[1], 16))


def _only(labels: Any, where: str) -> str:
    if labels and len(labels) > 1:
        raise ValueError(f"{where}: expected a list of one label, not {labels!r}.")
    return str(labels[0]) if labels else ""


class _Counting:
    """Label Studio counts code points. Its older versions counted otherwise."""

    def __init__(self, text: str) -> None:
        self._text, self._utf16 = text, Utf16(text)
        self._breaks = [m.start() - i for i, m in enumerate(re.finditer("\r\n", text))]

    def find(self, start: int, end: int, quote: str | None) -> tuple[int, int] | None:
        """The code points at which the quote stands."""
        for count in int, self._utf16.to_points, self._with_crlf:
            found = count(start), count(end)
            if quote is None or _bare(self._text[slice(*found)]) == _bare(quote):
                return found
        return None

    def _with_crlf(self, offset: int) -> int:
        return offset + bisect_left(self._breaks, offset)


def _bare(text: str) -> str:
    """In a quote, a line break is written as a backslash and an n."""
    return re.sub(r"\\n|[\r\n]", "", text)
