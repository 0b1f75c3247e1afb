"""The XML of the Argumentative Microtext Corpus."""

import json
import re
from itertools import groupby
from pathlib import PurePath

from lxml import etree

from ..text.normalize import Bounds
from .graph import ON_RELATIONS, Edge, Graph, Node, Rename
from .xml import Element, parse_xml, place, required, xml_safe

# The one that Fishcheva et al. 2021 use.
DEFAULT_TRANSLATION = "google"
# The format has no place for the text between EDUs. Where that is not one space,
# it goes into a processing instruction of this name, which other readers pass over.
_GAP = "spacy-argmine-gap"


def can_hold(graph: Graph) -> bool:
    """The format tells the major claims by their being the only roots."""
    roots = set(graph.arguing()) - set(graph.outgoing())
    return {graph.nodes[i].label for i in roots} == {"mcl"}


def write(graph: Graph) -> str:
    """An EDU for each unit, and an ADU for each that argues."""
    # An id must be an XML name, and differ from the ids of the elements.
    name = re.sub("[^A-Za-z0-9_.А-яЁё一-龥-]", "_", graph.id)
    if not re.match(r"[^\d.-]", name) or re.fullmatch(r"[eac]\d+", name):
        name = f"doc_{name}"
    root = etree.Element("arggraph", id=name)

    def keep_gap(gap: str, usual: str) -> None:
        if gap != usual:
            root.append(etree.PI(_GAP, json.dumps(gap).replace(">", "\\u003e")))

    end = 0
    for i, node in sorted(enumerate(graph.nodes), key=lambda pair: pair[1]):
        keep_gap(graph.text[end : node.start], " " if end else "")
        etree.SubElement(root, "edu", id=f"e{i + 1}").text = xml_safe(
            graph.text_of(node)
        )
        end = node.end
    keep_gap(graph.text[end:], "")

    arguing, edges = graph.arguing(), graph.edges or []
    for i in arguing:
        role = "opp" if graph.nodes[i].label == "opp" else "pro"
        etree.SubElement(root, "adu", id=f"a{i + 1}", type=role)
    edge_from = {edge.source: f"c{i}" for i, edge in enumerate(edges, 1)}
    links = [
        (
            f"a{source + 1}",
            edge_from[target] if type_ in ON_RELATIONS else f"a{target + 1}",
            type_,
        )
        for source, target, type_, *_ in edges
    ]
    links += [(f"e{i + 1}", f"a{i + 1}", "seg") for i in arguing]
    for i, (source, target, type_) in enumerate(links, 1):
        etree.SubElement(root, "edge", id=f"c{i}", src=source, trg=target, type=type_)
    return etree.tostring(
        root, encoding="UTF-8", xml_declaration=True, pretty_print=True
    ).decode()


def read(
    data: bytes,
    file: str,
    *,
    lang: str,
    translation: str | None = None,
    join_edus: bool = True,
    encoding: str | None = None,
    rename: Rename = str,
    unmarked: str = "neut",
) -> Graph:
    """One file's graph. The text is its EDUs, joined by spaces or their gaps.

    An ADU that is stated in several places gives a unit in each. They all have
    its outgoing relations, and the first one takes the incoming ones.
    """
    root = parse_xml(data, file, "arggraph", encoding)
    for element in root.iter("adu", "edge"):
        element.set("type", rename(required(element, "type", file)))
    edus = _edus(root, file, lang, translation)
    elements = _by_id([*edus, *root.iter("joint", "adu", "edge")], file)
    links = [_link(edge, elements, file) for edge in root.iter("edge")]
    parents = _parents([link for link in links if link[0].get("type") == "seg"], file)
    links = [link for link in links if link[0].get("type") != "seg"]
    sources = {source for _, source, _ in links}

    def owner(edu: Element) -> Element:
        """The EDU's ADU; itself if it has none."""
        at = edu
        for _ in elements:  # bounded, as joints may form a loop
            if at not in parents:
                return at if at.tag == "adu" else edu
            at = parents[at]
        raise ValueError(f"{file}, {place(edu)}: the 'seg' edges form a cycle.")

    # Files in the joint scheme mark their major claims; the original ones don't.
    marked = any(adu.get("type") == "mcl" for adu in root.iter("adu"))
    text, bounds = _join(root, edus, file)
    nodes: list[Node] = []
    indices: dict[Element, list[int]] = {}
    for adu, run in groupby(edus, owner):
        label = unmarked if adu.tag == "edu" else adu.attrib["type"]
        if label in ("pro", "opp") and not marked and adu not in sources:
            label = "mcl"
        parts = [bounds[edu] for edu in run]
        for start, end in [(parts[0][0], parts[-1][1])] if join_edus else parts:
            indices.setdefault(adu, []).append(len(nodes))
            nodes.append(Node(start, end, label, place(adu)))
    for adu in root.iter("adu"):
        if adu not in indices:
            raise ValueError(f"{file}, {place(adu)}: no EDU belongs to this ADU.")

    edges = []
    for edge, source, target in links:
        type_ = edge.attrib["type"]
        if target.tag == "edge":
            if type_ not in ON_RELATIONS:
                raise ValueError(
                    f"{file}, {place(edge)}: only 'und' and 'add' can aim at an edge."
                )
            target = elements[target.attrib["src"]]
        if source.tag != "adu" or target.tag != "adu":
            raise ValueError(f"{file}, {place(edge)}: '{type_}' must link ADUs.")
        first = indices[target][0]
        edges += [Edge(i, first, type_, place=place(edge)) for i in indices[source]]
    graph = Graph(
        id=root.get("id") or PurePath(file).stem,
        text=text,
        nodes=nodes,
        edges=edges if join_edus else None,
        topic=root.get("topic_id"),
        file=file,
    )
    for edu in root.iter("edu"):  # only the original is marked, not its translations
        if edu.get("implicit") == "true":
            graph.note(place(edu), "Implicit EDUs, which the author never wrote, kept")
    if translation is None and (chosen := edus[0].get("trans")):
        graph.notes.append((f"Texts read in the '{chosen}' translation", ""))
    for adu, units in indices.items():
        if join_edus and len(units) > 1:
            graph.note(place(adu), "ADUs stated in several places, made a unit in each")
    return graph


def _edus(
    root: Element, file: str, lang: str, translation: str | None
) -> list[Element]:
    """The EDUs of one version of the text."""
    versions: dict[tuple[str, str], list[Element]] = {}
    for edu in root.iter("edu"):
        edu_lang = edu.get("lang", lang)
        versions.setdefault((edu_lang, edu.get("trans", edu_lang)), []).append(edu)
    if not versions:
        raise ValueError(f"{file}: there is no <edu>.")
    chosen = [
        version
        for version in versions
        if (version[1] == translation if translation else version[0] == lang)
    ]
    if translation is None and (lang, DEFAULT_TRANSLATION) in chosen:
        chosen = [(lang, DEFAULT_TRANSLATION)]
    if len(chosen) > 1:
        chosen = [version for version in chosen if version[0] == lang]
    if len(chosen) != 1:
        names = ", ".join(n if n == code else f"{n} ({code})" for code, n in versions)
        raise ValueError(
            f"{file}: its text comes as {names}. "
            "Choose one with --lang and --translation."
        )
    edus = versions[chosen[0]]
    ids = {edu.get("id") for edu in edus}
    for edu in root.iter("edu"):
        if edu.get("id") not in ids:
            raise ValueError(
                f"{file}, {place(edu)}: this EDU has no '{chosen[0][1]}' text."
            )
    return edus


def _join(
    root: Element, edus: list[Element], file: str
) -> tuple[str, dict[Element, Bounds]]:
    """The document's text, and each EDU's offsets in it."""
    text, gap, bounds = "", None, {}
    chosen = set(edus)
    for element in root.iter("edu", etree.PI):
        if element in chosen:
            content = "".join(element.itertext()).strip()
            if not content:
                raise ValueError(f"{file}, {place(element)}: the EDU is empty.")
            text += (" " if text else "") if gap is None else gap
            bounds[element] = len(text), len(text) + len(content)
            text, gap = text + content, None
        elif element.tag is etree.PI and element.target == _GAP:
            try:
                gap = (gap or "") + json.loads(element.text)
            except (TypeError, ValueError):
                raise ValueError(
                    f"{file}, {place(element)}: a gap must be a string in quotes."
                ) from None
    return text + (gap or ""), bounds


def _by_id(elements: list[Element], file: str) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for element in elements:
        id_ = required(element, "id", file)
        if found.setdefault(id_, element) is not element:
            raise ValueError(f"{file}, {place(element)}: the id '{id_}' is used twice.")
    return found


Link = tuple[Element, Element, Element]  # an edge, its source and its target


def _link(edge: Element, elements: dict[str, Element], file: str) -> Link:
    source, target = (required(edge, end, file) for end in ("src", "trg"))
    for id_ in source, target:
        if id_ not in elements:
            raise ValueError(f"{file}, {place(edge)}: nothing has the id '{id_}'.")
    return edge, elements[source], elements[target]


def _parents(links: list[Link], file: str) -> dict[Element, Element]:
    parents = {}
    for edge, source, target in links:
        if source.tag not in ("edu", "joint") or target.tag not in ("joint", "adu"):
            raise ValueError(
                f"{file}, {place(edge)}: 'seg' must lead from an EDU or a joint "
                "to a joint or an ADU."
            )
        if source in parents:
            raise ValueError(
                f"{file}, {place(edge)}: '{source.get('id')}' already belongs to a unit."
            )
        parents[source] = target
    return parents
