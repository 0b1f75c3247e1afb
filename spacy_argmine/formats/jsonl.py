"""The JSONL of `analyze`: written, and read back with its corrections."""

import json
from collections.abc import Iterable, Iterator
from math import isfinite
from pathlib import PurePath
from typing import Any, TextIO

from ..annotations import ADUS
from ..errors import FORMAT_VERSION, check_format_version
from ..readers.json_rows import loads
from ..record import Record
from .corrections import as_predicted
from .graph import SECTIONS, Edge, Graph, Node, Rename, topic_label

Lines = str | Iterable[str]
_MARKS: dict[str, dict[str, Any]] = {
    "markers": {"label": str, "marker": object, "negated": object},
    "key_points": {"topic": str | None, "side": str | None, "text": str, "repeated": int},
}  # fmt: skip
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


def json_line(value: Any) -> str:
    line = _ENCODER.encode(value)
    # JSON allows these raw, but some readers end a line at them.
    for char in "\x85\u2028\u2029":
        if char in line:
            line = line.replace(char, f"\\u{ord(char):04x}")
    return line


def write_jsonl(records: Iterable[Record], stream: TextIO) -> None:
    for record in records:
        stream.write(json_line(record) + "\n")
        stream.flush()


def objects(lines: Lines, file: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object."""
    # Not splitlines: a JSON string may hold U+2028 as it is.
    for number, line in enumerate(
        lines.split("\n") if isinstance(lines, str) else lines, 1
    ):
        if not line.strip():
            continue
        where, hint = f"{file}, line {number}", "JSONL has one whole object a line."
        try:
            value = parse(line.rstrip("\n"))
        except json.JSONDecodeError as error:
            raise ValueError(
                f"{where}, column {error.colno}: not JSON ({error.msg}). {hint}"
            ) from None
        if not isinstance(value, dict):
            raise ValueError(f"{where}: not an object. {hint}")
        yield number, value


def parse(source: str) -> Any:
    try:
        return loads(source)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", source, 0) from None


def read(lines: Lines, file: str, *, rename: Rename) -> Iterator[Graph]:
    """A graph for each line. Its scores show which labels were changed."""
    for number, record in objects(lines, file):
        id_ = f"{PurePath(file).stem}_{number}"
        yield read_record(record, f"{file}, line {number}", id_, rename)


def read_record(record: Record, where: str, id_: str, rename: Rename) -> Graph:
    """`id_` is for a record that has none."""
    record = checked(record, where, rename)
    if not record.keys() & {*SECTIONS.values(), "topics", "markers"}:
        raise ValueError(
            f"{where}: expected 'adus' or 'paragraphs', a list of "
            '{"start", "end", "label"}.'
        )
    id_, text = _name(record.get("id")) or id_, record["text"]
    layers = []
    for key, section in SECTIONS.items():
        if section in record:
            nodes = [
                Node(u["start"], u["end"], u["label"], f"{section}[{i}]", _pairs(u))
                for i, u in enumerate(record[section])
            ]
            layers.append(Graph(id_, text, nodes, key=key, file=where))
    graph, *others = layers or [Graph(id_, text, [], key="", file=where)]
    graph.paragraphs = next(iter(others), None)
    graph.lang = _name(record.get("lang")).strip().lower() or None
    if "relations" in record:
        graph.edges = [
            Edge(x["source"], x["target"], x["type"], place=f"relations[{i}]")
            for i, x in enumerate(record["relations"])
        ]
    if (stances := _pairs(record)) is not None:
        graph.stances, graph.claims = dict(stances), record.get("topic_claims", {})
    graph.saved = as_predicted(record)
    return graph


def checked(record: Record, where: str, rename: Rename = str) -> Record:
    """The record in the shape that writers rely on. Null stands for a missing key."""
    record = {key: value for key, value in record.items() if value is not None}
    check_format_version(record.get("format_version", FORMAT_VERSION), where)
    if not isinstance(record.get("text"), str):
        raise ValueError(f"{where}: expected a string under 'text'.")
    record["model"] = _name(record.get("model"))
    if not isinstance(record.get("meta", {}), dict):
        record["meta"] = {"meta": record["meta"]}
    for key, section in SECTIONS.items():
        for place, unit in _items(record, section, ("start", "end"), where):
            unit["label"] = rename(_name(unit.get("label")))
            if key == ADUS:
                _check_scores(unit)
                _check_topics(unit, place, rename)
            else:
                unit["score"] = _number(unit.get("score"))
                unit.pop("topics", None)
    for _, link in _items(record, "relations", ("source", "target"), where):
        link["type"] = rename(_name(link.get("type")))
        link["score"] = _number(link.get("score"))
    for section, fields in _MARKS.items():
        for place, mark in _items(record, section, ("start", "end"), where):
            for name, kind in fields.items():
                if not isinstance(mark.setdefault(name, None), kind):
                    raise ValueError(f"{place}: no valid '{name}'.")
    _check_topics(record, where, rename)
    claims = record.get("topic_claims", {})
    if not isinstance(claims, dict) or not all(map(_is_claim, claims.values())):
        raise ValueError(f"{where}: 'topic_claims' must give a text for each topic.")
    return record


def _is_claim(value: object) -> bool:
    return value is None or isinstance(value, str)


def _items(
    record: Record, section: str, numbers: tuple[str, str], where: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """A list's objects with their places. Each has these two whole numbers."""
    if not isinstance(record.get(section, []), list):
        raise ValueError(f"{where}: '{section}' must be a list.")
    for i, item in enumerate(record.get(section, ())):
        place = f"{where}, {section}[{i}]"
        for name in numbers:
            item[name] = whole(item, name, place)
        yield place, item


def whole(item: Any, name: str, place: str) -> int:
    value: Any = item.get(name) if isinstance(item, dict) else None
    if type(value) not in (int, float) or value % 1 != 0:
        raise ValueError(f"{place}: expected a whole number under '{name}'.")
    return int(value)


def _check_topics(part: dict[str, Any], place: str, rename: Rename) -> None:
    """A bare label stands for a stance without scores."""
    if (given := part.get("topics")) is None:
        part.pop("topics", None)
        return
    if not isinstance(given, dict):
        raise ValueError(f'{place}: \'topics\' must be like {{"parking": "for"}}.')
    part["topics"] = {}
    for name, value in given.items():
        stance = value if isinstance(value, dict) else {"label": value}
        if label := topic_label(_name(stance.get("label")), name, place, rename):
            part["topics"][name] = stance = stance | {"label": label}
            _check_scores(stance)


def _check_scores(item: dict[str, Any]) -> None:
    scores = item.get("scores")
    found = scores.items() if isinstance(scores, dict) else ()
    item["scores"] = {k: p for k, p in found if _number(p) is not None} or None


def _pairs(part: dict[str, Any]) -> tuple[tuple[str, str], ...] | None:
    if "topics" not in part:
        return None
    return tuple((name, stance["label"]) for name, stance in part["topics"].items())


def _number(value: Any) -> float | None:
    return value if type(value) in (int, float) and isfinite(value) else None


def _name(value: object) -> str:
    return "" if value is None else str(value)
