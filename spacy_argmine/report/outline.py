"""A document's relations as nested lists, with the theses at the top."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ..annotations import NOT_ARGUING, Relation
from ..own_labels import THESES

# Deeper units stay at this level. Each still names the unit that it aims at.
MAX_DEPTH = 6


class Numbered(Protocol):
    number: int
    label: str


class Link(NamedTuple):
    type: str
    target: int  # units' numbers
    aim: int | None  # for an undercut: where the attacked relation leads
    score: float | None


class Branch(NamedTuple):
    unit: Numbered
    links: list[Link]
    children: list["Branch"]


def outline(units: Sequence[Numbered], relations: Sequence[Relation]) -> list[Branch]:
    """Every unit that argues or is linked, once, under its first target."""
    outgoing: dict[int, list[Relation]] = {}
    for relation in relations:
        ends = relation["source"], relation["target"]
        if not all(0 <= end < len(units) for end in ends):
            raise ValueError(
                f"The relation {relation} names a unit that the document lacks: it "
                f"has {len(units)}, counted from 0."
            )
        outgoing.setdefault(relation["source"], []).append(relation)

    def link(relation: Relation) -> Link:
        type_, target = relation["type"], relation["target"]
        attacked = outgoing.get(target) if type_ == "und" else None
        aim = units[attacked[0]["target"]].number if attacked else None
        return Link(type_, units[target].number, aim, relation.get("score"))

    linked = {*outgoing, *(relation["target"] for relation in relations)}
    shown = [
        i
        for i in sorted(range(len(units)), key=lambda i: units[i].number)
        if i in linked or units[i].label not in NOT_ARGUING
    ]
    below: dict[int, list[int]] = {}
    for i in shown:
        if i in outgoing:
            below.setdefault(outgoing[i][0]["target"], []).append(i)

    roots: list[Branch] = []
    seen = set()
    # Units with a target come last: any still unseen by then hang on a cycle.
    for root in sorted(
        shown, key=lambda i: (i in outgoing, units[i].label not in THESES)
    ):
        stack = [(root, roots, 0)]
        while stack:
            i, siblings, depth = stack.pop()
            if i in seen:
                continue
            seen.add(i)
            branch = Branch(units[i], [link(r) for r in outgoing.get(i, ())], [])
            siblings.append(branch)
            place = branch.children if depth < MAX_DEPTH else siblings
            stack += [(child, place, depth + 1) for child in below.get(i, [])[::-1]]
    return roots
