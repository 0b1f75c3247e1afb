"""A record from someone's labels and from the prediction that they corrected."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy

from ..annotations import ADUS, NOT_ARGUING, PARAGRAPHS, arguing_share, relation_holds
from ..errors import FORMAT_VERSION
from ..models.decoding import decode_stance
from ..record import GRAPH_KINDS, Record, choose_units
from ..span_groups import ON_RELATIONS
from .graph import CONTEXT, SECTIONS, Edge, Graph, Node

Unit = dict[str, Any]


def corrected(graph: Graph) -> Record:
    """The graph's record. Of the prediction, it keeps all that still holds."""
    saved = graph.saved
    record: Record = {
        "format_version": FORMAT_VERSION,
        "id": graph.id,
        "lang": graph.lang,
        "model": saved.get("model", ""),
        "meta": saved.get("meta", {}),
        "text": saved.get("text", graph.text),
        "argumentativeness": None,
    }
    record |= {key: value for key, value in saved.items() if key not in record}
    for layer in graph.layers():
        section = SECTIONS[layer.key]
        old = by_offsets(saved.get(section, ()))
        record[section] = [
            _unit(node, old.get(node[:2]), layer.key) for node in sorted(layer.nodes)
        ]
        if layer.key == ADUS and (layer.edges is not None or "relations" in saved):
            record["relations"] = _relations(layer, saved)
    if graph.stances is not None:
        _set_topics(record, graph)
    if "key_points" in record:
        units = by_offsets(record.get(choose_units(record, prefer=GRAPH_KINDS), ()))
        record["key_points"] = [m for m in record["key_points"] if _makes(m, units)]
    record["argumentativeness"] = share_of(record)
    return record


def by_offsets(units: Iterable[Unit]) -> dict[tuple[int, ...], Unit]:
    return {(unit["start"], unit["end"]): unit for unit in units}


def share_of(record: Record) -> float | None:
    units = record.get("paragraphs", record.get("adus"))
    if units is None:
        return None
    return arguing_share((unit["end"] - unit["start"], unit["label"]) for unit in units)


def is_edited(graph: Graph) -> bool:
    """Whether it differs from a prediction that its file tells of."""
    if not graph.saved.keys() & {*SECTIONS.values(), "topics"}:
        return False
    record = corrected(graph)
    return _labels(record) != _labels(record | graph.saved)


def has_corrections(record: Record) -> bool:
    """Whether a label has no score, as one that a person gave."""
    adus = record.get("adus", ())
    stances = (s for part in (record, *adus) for s in part.get("topics", {}).values())
    return any(item.get("scores") is None for item in (*adus, *stances)) or any(
        unit.get("score") is None for unit in record.get("paragraphs", ())
    )


def _labels(record: Record) -> Any:
    def topics(part: Mapping[str, Any]) -> dict[str, str]:
        return {name: s["label"] for name, s in part.get("topics", {}).items()}

    units = {
        (section, unit["start"], unit["end"]): (unit["label"], topics(unit))
        for section in SECTIONS.values()
        for unit in record.get(section, ())
    }
    return units, set(_links(record)), topics(record)


def _unit(node: Node, old: Unit | None, key: str) -> Unit:
    label = "" if node.label == CONTEXT else node.label
    unit: Unit = dict(old or {"start": node.start, "end": node.end, "label": None})
    score = "score" if key == PARAGRAPHS else "scores"
    if unit["label"] != label:
        unit |= {"label": label, score: None}
        unit.pop("evidence", None)
    unit.setdefault(score, None)
    if node.topics is not None and (node.topics or "topics" in unit):
        unit["topics"] = _stances(dict(node.topics), unit.get("topics", {}))
    return unit


def _stances(labels: dict[str, str], old: dict[str, Any]) -> dict[str, Any]:
    return {
        name: old[name]
        if name in old and old[name]["label"] == label
        else {"label": label, "scores": None}
        for name, label in labels.items()
    }


def _set_topics(record: Record, graph: Graph) -> None:
    old, claims = record.get("topics", {}), record.get("topic_claims", {})
    record["topics"] = new = _stances(graph.stances or {}, old)
    record["topic_claims"] = {
        name: claims.get(name) or graph.claims.get(name, name) for name in new
    }
    if "topic_evidence" in record:
        record["topic_evidence"] = {
            name: passages if new[name] is old.get(name) else []
            for name, passages in record["topic_evidence"].items()
            if name in new
        }


def _makes(mark: dict[str, Any], units: dict[tuple[int, ...], Unit]) -> bool:
    """Whether a passage still makes its key point."""
    unit = units.get((mark["start"], mark["end"]))
    if unit is None or mark["topic"] is None:
        return unit is not None and unit["label"] not in NOT_ARGUING
    return unit.get("topics", {}).get(mark["topic"], {}).get("label") == mark["side"]


def _links(record: Record) -> dict[Any, dict[str, Any]]:
    """The relations, by their type and the offsets of their ends."""
    at = [(unit["start"], unit["end"]) for unit in record.get("adus", ())]
    return {
        (at[r["source"]], at[r["target"]], r["type"]): r
        for r in record.get("relations", ())
        if 0 <= r["source"] < len(at) and 0 <= r["target"] < len(at)
    }


def _link(graph: Graph, edge: Edge) -> Any:
    if not all(0 <= end < len(graph.nodes) for end in edge[:2]):
        return None  # for `check` to name
    return graph.nodes[edge.source][:2], graph.nodes[edge.target][:2], edge.type


def _relations(graph: Graph, saved: Record) -> list[dict[str, Any]]:
    """Predicted ones keep their score and their order."""
    order = sorted(range(len(graph.nodes)), key=graph.nodes.__getitem__)
    index, old = {was: i for i, was in enumerate(order)}, _links(saved)
    edges = {link: e for e in graph.edges or () if (link := _link(graph, e))}
    return [
        {
            "source": index[edges[link].source],
            "target": index[edges[link].target],
            "type": edges[link].type,
            "score": old.get(link, {}).get("score"),
        }
        for link in old | edges
        if link in edges
    ]


def drop_stale_relations(graph: Graph) -> None:
    """Those that were predicted for other labels. What a person drew is kept."""
    if not graph.edges:
        return
    predicted, old = _links(graph.saved), by_offsets(graph.saved.get("adus", ()))
    had_relation = {source for source, _, _ in predicted}

    def is_stale(edge: Edge, sources: set[int]) -> bool:
        if _link(graph, edge) not in predicted:
            return False
        source, target = ends = graph.nodes[edge.source], graph.nodes[edge.target]
        lost_its_aim = edge.target not in sources and target[:2] in had_relation
        if edge.type in ON_RELATIONS and lost_its_aim:
            return True
        changed = any(old[node[:2]]["label"] != node.label for node in ends)
        return changed and not relation_holds(source.label, edge.type, target.label)

    while True:
        sources = {edge.source for edge in graph.edges}
        if not (stale := dict.fromkeys(e for e in graph.edges if is_stale(e, sources))):
            return
        for edge in stale:
            graph.note(edge, "Relations that a correction made stale, dropped")
        graph.edges = [edge for edge in graph.edges if edge not in stale]


def as_predicted(record: Record) -> Record:
    """A record that may have been edited, with the labels that its scores speak for."""
    found = _with_likeliest_stances(record)
    if adus := record.get("adus"):
        found["adus"] = [
            _with_likeliest_stances(unit) | {"label": label}
            for unit, label in zip(adus, _decoded(adus))
        ]
    # The threshold is not saved, but the share shows whether a label was changed.
    share = record.get("argumentativeness")
    known = "paragraphs" in record and isinstance(share, int | float)
    if known and abs(record["argumentativeness"] - share_of(record)) > 1e-4:
        found["paragraphs"] = list(map(_by_score, record["paragraphs"]))
    return found


def _by_score(unit: Unit) -> Unit:
    if unit.get("score") is None:
        return unit
    return unit | {"label": "non_" * (unit["score"] < 0.5) + "argumentative"}


def _likeliest(item: Mapping[str, Any]) -> str:
    scores = item.get("scores")
    if not scores or scores.get(item["label"]) == max(scores.values()):
        return item["label"]
    return max(scores, key=scores.get)


def _with_likeliest_stances(part: dict[str, Any]) -> dict[str, Any]:
    if "topics" not in part:
        return dict(part)
    stances = {name: s | {"label": _likeliest(s)} for name, s in part["topics"].items()}
    return part | {"topics": stances}


def _decoded(units: list[Unit]) -> list[str]:
    """The likeliest labels, except that a text that argues is given a thesis."""
    labels, likeliest = [unit["label"] for unit in units], list(map(_likeliest, units))
    scored = [unit["scores"] for unit in units if unit.get("scores")]
    if labels == likeliest or any(max(s, key=s.get) == "mcl" for s in scored):
        return likeliest
    names = list(scored[0])
    if len(scored) == len(units) and all(list(s) == names for s in scored):
        table = numpy.array([list(scores.values()) for scores in scored], "float32")
        return [names[i] for i in decode_stance(table, names)]
    # Earlier corrections have dropped scores that the decision rested on.
    return [a if a in ("mcl", "neut") else b for a, b in zip(labels, likeliest)]
