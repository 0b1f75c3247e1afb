"""brat's standoff format: a `.txt` file, and its annotation in an `.ann` file.

Types are those of the joint scheme, or those of the Persuasive Essays corpus.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from ..annotations import stance_after
from ..lang import get_profile
from ..text.normalize import LINE_BREAKS, Bounds, NormalText
from .graph import CONTEXT, Edge, Graph, Node, Rename, UnknownNames, key_of
from .utf16 import Utf16

_FRAGMENT = re.compile(rf"\S(?:[^{LINE_BREAKS}]*\S)?")
_UNIT = re.compile(r"(T\S*)\s+(\S+)\s+(\d+ +\d+(?:; ?\d+ +\d+)*)(?:\s(.*))?")
_RELATION = re.compile(r"(R\S*)\s+(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)")
_STANCE = re.compile(r"[AM]\S*\s+Stance\s+(\S+)\s+(\S+)", re.IGNORECASE)
_OTHER = re.compile(r"(?:[AMEN]\d+|#\d*|\*)\s.*")

ESSAY_TYPES = (
    "MajorClaim",
    "Claim",
    "Premise",
    "supports",
    "attacks",
    "For",
    "Against",
)
_ESSAY_LABELS = {"majorclaim": "mcl", "claim": "Claim", "premise": "Premise"}
_ESSAY_RELATIONS = {"supports": "supports", "attacks": "reb"}
_STANCES = {"for": "sup", "against": "reb"}


class _Unit(NamedTuple):
    fragments: list[Bounds]
    quote: str
    label: str
    place: str

    @property
    def node(self) -> Node:
        return Node(self.fragments[0][0], self.fragments[-1][1], self.label, self.place)

    def counted(self, count: Callable[[int], int]) -> "_Unit":
        return self._replace(
            fragments=[(count(a), count(b)) for a, b in self.fragments]
        )

    def marked_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.fragments)


def write(graph: Graph) -> str:
    """The `.ann` file. A unit with line breaks has a fragment for each line."""
    lines = []
    for i, node in enumerate(graph.nodes, 1):
        fragments = list(_FRAGMENT.finditer(graph.text, node.start, node.end))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in fragments)
        quote = " ".join(part[0] for part in fragments)
        label = "_".join(node.label.split()) or CONTEXT
        lines.append(f"T{i}\t{label} {offsets}\t{quote}\n")
    for i, edge in enumerate(graph.edges or (), 1):
        lines.append(
            f"R{i}\t{edge.type} Arg1:T{edge.source + 1} Arg2:T{edge.target + 1}\n"
        )
    return "".join(lines)


def read(text: str, annotation: str, file: str, *, lang: str, rename: Rename) -> Graph:
    """One document's graph, with the marked units only. `file` names the `.ann`."""
    graph = Graph(PurePath(file).stem, text, [], file=file)
    units: dict[str, _Unit] = {}
    links: list[tuple[str, str | None, str, str]] = []  # a stance has no target
    for number, line in enumerate(re.split(r"\r\n?|\n", annotation), 1):
        place, line = f"line {number}", line.strip()
        if match := _UNIT.fullmatch(line):
            if match[1] in units:
                raise graph.error(place, f"the id '{match[1]}' is used twice.")
            units[match[1]] = _unit(match, place, rename)
        elif match := _RELATION.fullmatch(line):
            _, type_, role, source, _, target = match.groups()
            if role == "Arg2":
                source, target = target, source
            type_ = rename(type_)
            type_ = _ESSAY_RELATIONS.get(type_.lower(), type_)
            links.append((source, target, type_, place))
        elif match := _STANCE.fullmatch(line):
            stance = rename(match[2])
            if stance.lower() not in _STANCES:
                raise UnknownNames(
                    graph.unknown(place, "stance", stance, ("For", "Against"))
                )
            links.append((match[1], None, _STANCES[stance.lower()], place))
        elif _OTHER.fullmatch(line):
            graph.note(place, "Notes, events and other attributes, not read")
        elif line:
            raise graph.error(place, f"this is not a line of brat: {line[:40]!r}.")

    _place_units(graph, list(units.values()))
    graph.key = key_of(node.label for node in graph.nodes) or graph.key
    stances = _link(graph, list(units), links)
    _find_examples(graph, lang)
    _derive_stances(graph, stances)
    return graph


def _unit(match: re.Match[str], place: str, rename: Rename) -> _Unit:
    offsets = [int(number) for number in re.findall(r"\d+", match[3])]
    fragments = sorted(zip(offsets[::2], offsets[1::2]))
    label = rename(match[2])
    label = _ESSAY_LABELS.get(label.lower(), label)
    return _Unit(fragments, match[4] or "", label, place)


def _place_units(graph: Graph, units: list[_Unit]) -> None:
    """Set the text and the nodes. The quotes tell what the offsets count."""
    text, units = min(_countings(graph.text, units), key=lambda x: len(_misquoted(*x)))
    for unit in _misquoted(text, units):
        found = unit.marked_in(text).removeprefix("\ufeff")
        raise graph.error(
            unit.place,
            f"bad offsets {unit.node.start}-{unit.node.end}: the .txt file has "
            f"{found!r} there, not {unit.quote!r}.",
        )
    for fragments, _, _, place in units:
        gaps = (text[a[1] : b[0]] for a, b in zip(fragments, fragments[1:]))
        if "".join(gaps).strip():
            graph.note(place, "Units in several pieces, joined with the text between")
    graph.text, graph.nodes = text, [unit.node for unit in units]


def _countings(saved: str, units: list[_Unit]) -> Iterator[tuple[str, list[_Unit]]]:
    """Each text that may have been annotated, with the units in its code points.

    Editors and git change a file's line ends and its BOM, which brat counts. Tools
    in Java and JavaScript count UTF-16 units, and so an emoji as two.
    """
    plain = saved.replace("\r\n", "\n")
    texts = [saved, plain, plain.replace("\n", "\r\n")]
    for text in dict.fromkeys([*texts, *("\ufeff" + text for text in texts)]):
        yield text, units
        count = Utf16(text).to_points
        yield text, [unit.counted(count) for unit in units]


def _misquoted(text: str, units: list[_Unit]) -> list[_Unit]:
    quoted = (unit for unit in units if unit.quote)
    return [u for u in quoted if _words(u.marked_in(text)) != _words(u.quote)]


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def _link(
    graph: Graph, ids: list[str], links: list[tuple[str, str | None, str, str]]
) -> dict[int, str]:
    """Add the edges, and return the stances that attributes give.

    A claim with a stance and no relation gets an edge to each major claim.
    """
    index = {id_: i for i, id_ in enumerate(ids)}
    theses = [i for i, node in enumerate(graph.nodes) if node.label == "mcl"]
    linked = {source for source, target, _, _ in links if target}
    stances: dict[int, str] = {}
    graph.edges = []
    for source, target, type_, place in links:
        for id_ in filter(None, (source, target)):
            if id_ not in index:
                raise graph.error(place, f"there is no unit '{id_}'.")
        unit = index[source]
        if target:
            graph.edges.append(Edge(unit, index[target], type_, place=place))
        elif unit in stances:
            raise graph.error(place, f"'{source}' has a Stance already.")
        elif unit in theses:
            graph.note(place, "Stances of major claims, not read")
        else:
            stances[unit] = stance_after(type_, "mcl")
            if source not in linked:
                graph.edges += [Edge(unit, i, type_, place=place) for i in theses]
    return stances


def _find_examples(graph: Graph, lang: str) -> None:
    """`supports` is `exa` where an example phrase is in the unit or introduces it."""
    edges = graph.edges or []
    if all(edge.type != "supports" for edge in edges):
        return
    text = NormalText(graph.text, lang)
    language = get_profile(lang)
    bounds, phrase = language.sentences(text), re.compile(language.example_phrase)
    # Essay units leave out their connectives, so look back to the last of these.
    cuts = sorted({0, *(start for start, _ in bounds), *(n.end for n in graph.nodes)})
    for i, edge in enumerate(edges):
        if edge.type == "supports":
            node = graph.nodes[edge.source]
            lead_in = cuts[bisect_right(cuts, node.start) - 1]
            found = phrase.search(text.lower, *text.from_original(lead_in, node.end))
            edges[i] = edge._replace(type="exa" if found else "sup")


def _derive_stances(graph: Graph, stances: dict[int, str]) -> None:
    """Make each Claim and Premise pro or opp, by its path to a major claim."""
    nodes, outgoing = graph.nodes, graph.outgoing()
    open_labels = ("Claim", "Premise")
    graph.check(more_labels=tuple({node.label for node in nodes}))  # names come later
    for i in [*graph.targets_first(), *range(len(nodes))]:
        node = nodes[i]
        if node.label not in open_labels:
            continue
        found = {
            stance_after(edge.type, nodes[edge.target].label)
            for edge in outgoing.get(i, ())
            if nodes[edge.target].label in ("mcl", "pro", "opp")
        }
        if i in stances:
            found.add(stances[i])
        if not found:
            raise graph.error(
                node,
                f"this {node.label} has no Stance and no path to a major claim, so it "
                "is neither pro nor opp. Link it, or give it a Stance.",
            )
        if len(found) > 1:
            raise graph.error(
                node, f"this {node.label} is both for and against the major claim."
            )
        nodes[i] = node._replace(label=found.pop())
