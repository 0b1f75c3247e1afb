"""The XML of the Argumentative Microtext Corpus."""

from itertools import groupby
from pathlib import PurePath

from .graph import ON_RELATIONS, Edge, Graph, join_units
from .markup import Element, parse_xml, place, required


def read(
    data: bytes,
    file: str,
    *,
    lang: str,
    translation: str | None = None,
    join_edus: bool = True,
    encoding: str | None = None,
) -> Graph:
    """One file's graph. The text is its EDUs, joined by spaces.

    An ADU that is stated in several places gives a unit in each. They all have
    its outgoing relations, and the first one takes the incoming ones.
    """
    root = parse_xml(data, file, "arggraph", encoding)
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
    units: list[tuple[str, str, str]] = []
    indices: dict[Element, list[int]] = {}
    for adu, run in groupby(edus, owner):
        label = "neut" if adu.tag == "edu" else required(adu, "type", file)
        if label in ("pro", "opp") and not marked and adu not in sources:
            label = "mcl"
        texts = [_text(edu, file) for edu in run]
        for text in [" ".join(texts)] if join_edus else texts:
            indices.setdefault(adu, []).append(len(units))
            units.append((text, label, place(adu)))
    for adu in root.iter("adu"):
        if adu not in indices:
            raise ValueError(f"{file}, {place(adu)}: no EDU belongs to this ADU.")

    edges = []
    for edge, source, target in links:
        type_ = required(edge, "type", file)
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
    text, nodes = join_units(units)
    return Graph(
        id=root.get("id") or PurePath(file).stem,
        text=text,
        nodes=nodes,
        edges=edges if join_edus else None,
        topic=root.get("topic_id"),
        file=file,
    )


def _edus(root: Element, file: str, lang: str, translation: str | None) -> list[Element]:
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
    if len(chosen) != 1:
        names = ", ".join(name for _, name in versions)
        raise ValueError(
            f"{file}: its text comes as {names}. Choose one with --translation."
        )
    edus = versions[chosen[0]]
    ids = {edu.get("id") for edu in edus}
    for edu in root.iter("edu"):
        if edu.get("id") not in ids:
            raise ValueError(
                f"{file}, {place(edu)}: this EDU has no '{chosen[0][1]}' text."
            )
    return edus


def _text(edu: Element, file: str) -> str:
    text = "".join(edu.itertext()).strip()
    if not text:
        raise ValueError(f"{file}, {place(edu)}: the EDU is empty.")
    return text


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
