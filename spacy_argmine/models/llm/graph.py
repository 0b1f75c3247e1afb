"""A graph that keeps the linker's rules, from targets that need not.

A schema can't forbid a cycle, or a neutral target. The labels decide: where a
relation contradicts them, it is the relation that gives way.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...annotations import ATTACKS, Relation
from ...span_groups import ON_RELATIONS


class Link(NamedTuple):
    """What the model said of one unit."""

    target: int | None
    type: str


def with_thesis(labels: list[str], links: Sequence[Link]) -> list[str]:
    """A text that argues has a thesis: else the unit that most others bear on."""
    arguing = [i for i, label in enumerate(labels) if label != "neut"]
    if "mcl" in labels or not arguing:
        return labels
    votes = Counter(links[i].target for i in arguing if links[i].target != i)
    thesis = max(arguing, key=lambda i: (labels[i] == "pro", votes[i]))
    return [*labels[:thesis], "mcl", *labels[thesis + 1 :]]


def forest(labels: Sequence[str], links: Sequence[Link]) -> list[Relation]:
    """A unit whose target can't stand goes to a thesis, with a score of 0."""
    theses = [i for i, label in enumerate(labels) if label == "mcl"]
    sources = [i for i, label in enumerate(labels) if label in ("pro", "opp")]
    rooted, targets = set(theses), {}
    for unit in sources:
        path = set()
        while unit not in rooted:
            path.add(unit)
            target = links[unit].target
            if target is None or labels[target] == "neut" or target in path:
                target = theses[max(0, bisect_left(theses, unit) - 1)]
            targets[unit], unit = target, target
        rooted |= path

    def said(unit: int) -> str:
        return links[unit].type if targets[unit] == links[unit].target else "none"

    relations = []
    for source in sources:
        target, type_ = targets[source], said(source)
        attacks = (labels[source] == "opp") != (labels[target] == "opp")
        # A thesis has no relation to join or undercut, nor has a unit that joins one.
        is_bare = labels[target] == "mcl" or said(target) == "add"
        if (
            type_ == "none"
            or (type_ in ATTACKS) != attacks
            or (type_ in ON_RELATIONS and is_bare)
        ):
            type_ = "reb" if attacks else "sup"
        score = float(target == links[source].target)
        relations.append(
            Relation(source=source, target=target, type=type_, score=score)
        )
    return relations
