"""The joint annotation scheme: one document's labelled units and their relations."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from ..annotations import (
    ADUS,
    NOT_ARGUING,
    PARAGRAPH_LABELS,
    PARAGRAPHS,
    RELATION_TYPES,
    STANCE_LABELS,
    TOPIC_LABELS,
    relation_holds,
)
from ..lang import get_profile
from ..own_labels import can_be_label, likely_meant
from ..record import GRAPH_KINDS, Record, choose_units
from ..span_groups import ON_RELATIONS

LABELS = {ADUS: STANCE_LABELS, PARAGRAPHS: PARAGRAPH_LABELS}
# What files and options call the empty label.
CONTEXT = "context"
SECTIONS = {ADUS: "adus", PARAGRAPHS: "paragraphs"}  # of a record
OUR_NAMES = (*STANCE_LABELS, *PARAGRAPH_LABELS, *RELATION_TYPES, CONTEXT)

Rename = Callable[[str], str]
Note = Callable[[str, str], None]  # takes what and where


class Node(NamedTuple):
    start: int
    end: int
    label: str  # empty for context
    place: str = ""  # where it stands in its file, for errors: "line 7"
    topics: tuple[tuple[str, str], ...] | None = None  # names and labels, if asked


class Edge(NamedTuple):
    source: int  # indices of nodes
    target: int
    type: str
    score: float = 1.0
    place: str = ""


class UnknownNames(ValueError):
    """Its arguments are pairs of a place and a message. It reads as the first."""

    def __str__(self) -> str:
        return ": ".join(self.args[0])


@dataclass
class Graph:
    id: str
    text: str
    nodes: list[Node]
    edges: list[Edge] | None = None  # None: relations were not annotated
    topic: str | None = None
    key: str = ADUS  # empty for a document without units
    file: str = ""
    lang: str | None = None  # if the file names one
    attrs: dict[str, Any] = field(default_factory=dict)  # for the span group
    tokens: dict[str, Any] | None = None  # the file's own, unspaced, for Doc()
    notes: list[tuple[str, str]] = field(default_factory=list)  # what and where
    paragraphs: "Graph | None" = None  # of the same text, where it has ADUs as well
    stances: dict[str, str] | None = None  # the document's labels, by the topic's name
    claims: dict[str, str] = field(default_factory=dict)
    own_labels: tuple[str, ...] = ()  # the user's, which `check` lets pass
    saved: Record = field(default_factory=dict)  # what the file holds of a prediction
    checked: bool = False  # its file shows that a person has been through it
    gaps_lost: bool = False  # its text is its units' texts, at their offsets

    def layers(self) -> list["Graph"]:
        """A graph for each kind of units that the document has."""
        return [layer for layer in (self, self.paragraphs) if layer and layer.key]

    def where(self, item: Node | Edge | str) -> str:
        place = item if isinstance(item, str) else item.place
        return ", ".join(filter(None, (self.file or f"document {self.id}", place)))

    def error(self, item: Node | Edge | str, message: str) -> ValueError:
        return ValueError(f"{self.where(item)}: {message}")

    def unknown(
        self, item: Node | Edge | str, what: str, value: str, valid: Iterable[str]
    ) -> tuple[str, str]:
        return (
            self.where(item),
            f"unknown {what} {value!r}. Use one of {', '.join(valid)}, "
            f"or rename it with --label-map {value + '=NEW'!r}.",
        )

    def note(self, item: Node | Edge | str, what: str) -> None:
        """Record something that the user should be told was changed or left out."""
        self.notes.append((what, self.where(item)))

    def text_of(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def arguing(self) -> list[int]:
        """The nodes that take part in the argument."""
        linked = {end for edge in self.edges or () for end in edge[:2]}
        idle = (*NOT_ARGUING, CONTEXT)
        return [
            i for i, n in enumerate(self.nodes) if n.label not in idle or i in linked
        ]

    def find_own_labels(self, declared: Iterable[str] = ()) -> None:
        """Take other labels of ADUs for the user's own, except slips for ours."""
        labels = dict.fromkeys(node.label for node in self.nodes)
        scores = (unit.get("scores") or () for unit in self.saved.get("adus", ()))
        declared = set(declared).union(*scores)  # a model's labels are no slips
        self.own_labels = tuple(
            label
            for label in (labels if self.key == ADUS else ())
            if can_be_label(label) and label not in OUR_NAMES
            if label in declared or not self._meant(label)
        )

    def _meant(self, label: str) -> str | None:
        in_use = any(node.label in ("mcl", "pro", "opp") for node in self.nodes)
        meant = likely_meant(label, STANCE_LABELS, in_use)
        return meant or likely_meant(label, PARAGRAPH_LABELS)

    def outgoing(self) -> dict[int, list[Edge]]:
        edges: dict[int, list[Edge]] = {}
        for edge in self.edges or ():
            edges.setdefault(edge.source, []).append(edge)
        return edges

    def targets_first(self) -> list[int]:
        """The linked nodes, each after its targets. A cycle is an error."""
        outgoing = self.outgoing()
        targets = {i: [edge.target for edge in out] for i, out in outgoing.items()}
        try:
            return list(TopologicalSorter(targets).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            edge = next(e for e in outgoing[cycle[0]] if e.target == cycle[1])
            path = " → ".join(f"'{self._excerpt(self.nodes[i])}'" for i in cycle)
            raise self.error(edge, f"the relations form a cycle: {path}.") from None

    def check(self, more_labels: tuple[str, ...] = ()) -> None:
        """Raise for unknown labels, bad offsets, dangling edges and cycles."""
        self._check_names((*LABELS[self.key], *more_labels))
        self._check_nodes()
        self._check_edges()

    def _check_names(self, labels: tuple[str, ...]) -> None:
        unknown = [
            self._unknown_label(node, labels)
            for node in self.nodes
            if node.label and node.label not in (*labels, *self.own_labels)
        ]
        unknown += [
            self.unknown(edge, "relation", edge.type, RELATION_TYPES)
            for edge in self.edges or ()
            if edge.type not in RELATION_TYPES
        ]
        if unknown:
            raise UnknownNames(*unknown)

    def _unknown_label(self, node: Node, labels: tuple[str, ...]) -> tuple[str, str]:
        label = node.label
        where, message = self.unknown(node, "label", label, labels)
        if (meant := self._meant(label)) not in (None, label):
            message += f" Is {meant!r} meant?"
            if self.key == ADUS:
                message += f" If it is your own, give --label-map {label}={label}."
        return where, message

    def _check_edges(self) -> None:
        for edge in self.edges or ():
            for end in edge.source, edge.target:
                if not 0 <= end < len(self.nodes):
                    raise self.error(
                        edge,
                        f"the relation names unit {end}, but the document has "
                        f"{len(self.nodes)} units, counted from 0.",
                    )
        self.targets_first()
        outgoing = self.outgoing()
        for edge in self.edges or ():
            if edge.type in ON_RELATIONS and edge.target not in outgoing:
                raise self.error(
                    edge, f"the target of '{edge.type}' has no relation of its own."
                )

    def _check_nodes(self) -> None:
        previous = None
        for node in sorted(self.nodes):
            span = f"{node.start}-{node.end}"
            if not 0 <= node.start < node.end <= len(self.text):
                raise self.error(
                    node, f"bad offsets {span} in {len(self.text)} characters of text."
                )
            if self.text_of(node).isspace():
                raise self.error(node, f"the unit at {span} is only white space.")
            if previous and node.start < previous.end:
                other = previous.place or f"{previous.start}-{previous.end}"
                raise self.error(
                    node, f"the unit at {span} overlaps another ({other})."
                )
            previous = node

    def scheme_faults(self) -> list[ValueError]:
        """Where the labels and the relations of a checked graph disagree."""
        if self.edges is None:
            return []
        faults = []
        outgoing = self.outgoing()
        for i, node in enumerate(self.nodes):
            if node.label in ("pro", "opp") and i not in outgoing:
                faults.append(self.error(node, f"this {node.label} has no relation."))
        for edge in self.edges:
            source, target = (self.nodes[i].label for i in (edge.source, edge.target))
            if source == "mcl":
                faults.append(self.error(edge, "a relation starts at a major claim."))
            elif "neut" in (source, target):
                faults.append(self.error(edge, "a relation touches a neut unit."))
            elif not relation_holds(source, edge.type, target):
                message = f"'{edge.type}' to {target} can't come from {source}."
                faults.append(self.error(edge, message))
        return faults

    def _excerpt(self, node: Node) -> str:
        text = " ".join(self.text_of(node).split())
        return text if len(text) <= 30 else text[:30] + "…"


def key_of(labels: Iterable[str]) -> str | None:
    """The key of `doc.spans` for the first known label. Users' own are those of ADUs."""
    labels = dict.fromkeys(label for label in labels if label not in ("", CONTEXT))
    keys = (key for label in labels for key, known in LABELS.items() if label in known)
    return next(keys, ADUS if labels else None)


def topic_label(given: str, topic: str, where: str, rename: Rename) -> str:
    """A stance to a topic as it was typed, checked. It may be empty."""
    label = given.strip().lower()
    if label and label not in TOPIC_LABELS:
        label = rename(given).lower()
        if label not in TOPIC_LABELS:
            raise ValueError(
                f"{where}: the stance to '{topic}' is one of {', '.join(TOPIC_LABELS)}, "
                f"not {given!r}. Correct it, or rename it with --label-map."
            )
    return label


def default_key(lang: str) -> str:
    """The key for units whose labels don't tell: that of the language's default rows."""
    scored = "paragraph_arg_scorer" in get_profile(lang).components
    return PARAGRAPHS if scored else ADUS


def from_record(record: Record, units: str | None = None) -> Graph:
    """The checked graph of these units; by default the ADUs, or else the paragraphs."""
    section = choose_units(record, units, GRAPH_KINDS)
    key = ADUS if section == "adus" else PARAGRAPHS
    nodes = [Node(u["start"], u["end"], u["label"]) for u in record.get(section, ())]
    edges = [
        Edge(relation["source"], relation["target"], relation["type"])
        for relation in record.get("relations", ())
        if key == ADUS
    ]
    graph = Graph(str(record["id"]), record["text"], nodes, edges, key=key)
    graph.find_own_labels(declared={node.label for node in nodes})
    graph.check()
    return graph


def join_units(
    units: Iterable[tuple[str, str, str]], separator: str = " "
) -> tuple[str, list[Node]]:
    """A text and its nodes from (text, label, place) triples."""
    texts, nodes, start = [], [], 0
    for text, label, place in units:
        texts.append(text)
        nodes.append(Node(start, start + len(text), label, place))
        start += len(text) + len(separator)
    return separator.join(texts), nodes
