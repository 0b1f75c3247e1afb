"""The project's own model-written, model-labelled texts, and their file format.

`## genre` starts a document. It has a unit a line, `N label [type target] | text`, and
neutral text after `- `; an empty line ends a paragraph. A text without relations has a
whole sentence a line instead, `label | text`. The Chinese files of `PARAGRAPH_SOURCES`
have a paragraph a line, after `+ ` if it argues and after `- ` if not.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_argmine.annotations import PARAGRAPHS
from spacy_argmine.formats.graph import Edge, Graph, Node
from spacy_argmine.formats.spacy_doc import to_doc
from spacy_argmine.lang import get_profile
from spacy_argmine.text.normalize import NormalText

OWN = Path("assets/own")
PARAGRAPH_SOURCES = ("everyday", "press", "remarks")

_UNIT = re.compile(r"(\d+) (\w+)(?: (\w+) (\d+))? \| +(\S.*)")
_SENTENCE = re.compile(r"(mcl|pro|opp) \| +(\S.*)")
_PARAGRAPH_LABELS = {"+ ": "argumentative", "- ": "non_argumentative"}

Lines = list[tuple[str, str]]  # each line's place and text


def own_texts(nlp: Language, folder: Path = OWN) -> list[Doc]:
    """The texts in `nlp`'s language."""
    paths = sorted(Path(folder, str(nlp.lang)).glob("*.txt"))
    if not paths:
        raise FileNotFoundError(f"No texts in {Path(folder, str(nlp.lang))}.")
    docs = []
    for path in paths:
        source = re.sub(r"_\d+$", "", path.stem)
        by_paragraph = nlp.lang == "zh" and source in PARAGRAPH_SOURCES
        read = _paragraphs if by_paragraph else _units
        for number, (genre, lines) in enumerate(_documents(path), 1):
            blank = Graph(
                f"{path.stem}_{number}", "", [], file=str(path), lang=nlp.lang
            )
            blank.attrs = {"genre": genre, "source": source}
            docs += [to_doc(graph, nlp) for graph in read(blank, lines)]
    return docs


def _documents(path: Path) -> list[tuple[str, Lines]]:
    documents: list[tuple[str, Lines]] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        if line.startswith("## "):
            documents.append((line[3:].strip(), []))
        elif documents:
            documents[-1][1].append((f"line {number}", line.rstrip()))
        elif line.strip():
            raise ValueError(f"{path}, line {number}: text before any '## genre'.")
    for number, (_, lines) in enumerate(documents, 1):
        if not any(line for _, line in lines):
            raise ValueError(f"{path}: document {number} is empty.")
    return documents


def _paragraphs(document: Graph, lines: Lines) -> Iterator[Graph]:
    for number, (place, line) in enumerate((x for x in lines if x[1]), 1):
        if line[:2] not in _PARAGRAPH_LABELS:
            raise ValueError(f"{document.file}, {place}: expected '+ ' or '- '.")
        text = line[2:].strip()
        yield Graph(
            document.id,
            text,
            [Node(0, len(text), _PARAGRAPH_LABELS[line[:2]], place)],
            key=PARAGRAPHS,
            file=document.file,
            attrs={**document.attrs, "paragraph": number},
        )


def _units(graph: Graph, lines: Lines) -> Iterator[Graph]:
    index: dict[str, int] = {}
    links, separator = [], ""
    for place, line in lines:
        if not line:
            separator = "\n" if graph.text else ""
            continue
        start = len(graph.text) + len(separator)
        if line.startswith("- "):
            text = line[2:].strip()
            graph.nodes += [
                Node(start + first, start + stop, "neut", place)
                for first, stop in get_profile(graph.lang).sentences(
                    NormalText(text, graph.lang)
                )
            ]
        elif sentence := _SENTENCE.fullmatch(line):
            label, text = sentence.groups()
            graph.nodes.append(Node(start, start + len(text), label, place))
            graph.attrs["segmented"] = False
        elif unit := _UNIT.fullmatch(line):
            name, label, type_, target, text = unit.groups()
            if name in index:
                raise ValueError(f"{graph.file}, {place}: a second unit {name}.")
            index[name] = len(graph.nodes)
            graph.nodes.append(Node(start, start + len(text), label, place))
            if type_:
                links.append((name, target, type_, place))
        else:
            raise ValueError(
                f"{graph.file}, {place}: expected 'N label [type target] | text', "
                "'label | text' or '- text'."
            )
        graph.text += separator + text
        separator = "" if graph.lang == "zh" else " "
    if "segmented" in graph.attrs:
        if index:
            raise ValueError(
                f"{graph.file}: {graph.id} numbers only some of its units."
            )
        yield graph
        return
    graph.edges = []
    for name, target, type_, place in links:
        if target not in index:
            raise ValueError(f"{graph.file}, {place}: there is no unit {target}.")
        graph.edges.append(Edge(index[name], index[target], type_, place=place))
    graph.check()
    for fault in graph.scheme_faults():
        raise fault
    yield graph
