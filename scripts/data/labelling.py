"""Sheets for labelling real text, and reading the answers.

The guideline is spacy_argmine/models/llm/guideline.md.

    python -m scripts.data.labelling sheet LANG DOCUMENTS.jsonl
    python -m scripts.data.labelling read LANG DOCUMENTS.jsonl ANSWERS.txt LABELS.jsonl

A document is {"doc", "text"}. Its sheet numbers the sentences, and the answer is:

    # 17 opinion          the document's number, and opinion, report or skip
    T 3 12                the thesis, and then its restatements
    4 pro sup 3           a unit, its stance, the type of its relation and the target
    5-7 pro exa 4         the same for several units
    8 | but               cuts sentence 8 before these words, into 8 and 8b (and 8c)
    P 2 4-6               the paragraphs that argue (Chinese only)

A unit that is not named is neut.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from scripts.data.corpora import checksum
from spacy_argmine.formats.graph import Edge, Graph, Node
from spacy_argmine.lang import get_profile
from spacy_argmine.text.normalize import Bounds, NormalText
from spacy_argmine.text.segment import paragraphs, strip

_CUT = re.compile(r"(\d+) *\| *(.+)")
_KINDS = ("opinion", "report", "skip")


def sheet(lang: str, number: int, text: str) -> Iterator[str]:
    normal = NormalText(text, lang)
    sentences = list(enumerate(get_profile(lang).sentences(normal), 1))
    yield f"\n# {number}"
    for line, (first, stop) in enumerate(paragraphs(normal), 1):
        inside = [f"[{n}] {text[a:b]}" for n, (a, b) in sentences if first <= a < stop]
        yield " ".join([f"P{line}", *inside] if lang == "zh" else inside)


def _expand(name: str) -> list[str]:
    first, _, last = name.partition("-")
    return [str(n) for n in range(int(first), int(last) + 1)] if last else [first]


def _units(lang: str, text: str, lines: list[str]) -> dict[str, Bounds]:
    cuts: dict[int, list[str]] = {}
    for match in filter(None, map(_CUT.fullmatch, lines)):
        cuts.setdefault(int(match[1]), []).append(match[2])
    units = {}
    sentences = get_profile(lang).sentences(NormalText(text, lang))
    for number, (start, end) in enumerate(sentences, 1):
        edges = [start]
        for words in cuts.get(number, ()):
            edges.append(text.find(words, edges[-1] + 1, end))
            if edges[-1] < 0:
                raise ValueError(f"sentence {number} has no {words!r} to cut before")
        for suffix, first, stop in zip(["", *"bcdef"], edges, [*edges[1:], end]):
            units[f"{number}{suffix}"] = strip(text, first, stop)
    return units


def read_answer(lang: str, text: str, kind: str, lines: list[str]) -> dict[str, Any]:
    """A row of a label file: units are [start, end, label, type, target]."""
    units = _units(lang, text, lines)
    index = {name: i for i, name in enumerate(units)}
    rows: list[list[Any]] = [[*bounds, "neut"] for bounds in units.values()]
    theses, arguing = [], set()

    def label(name: str, *values: Any) -> None:
        if rows[index[name]][2] != "neut":
            raise ValueError(f"unit {name} is labelled twice")
        rows[index[name]][2:] = values

    for head, *rest in (line.split() for line in lines if not _CUT.fullmatch(line)):
        if head == "T":
            theses = [index[name] for name in rest]
            for name in rest:
                label(name, "mcl")
        elif head == "P":
            arguing = {int(n) for name in rest for n in _expand(name)}
        else:
            stance, type_, target = rest
            for name in _expand(head):
                label(name, stance, type_, index[target])
    if kind not in _KINDS or (kind == "opinion") != bool(theses):
        raise ValueError("an opinion needs a T line, and a report has none")
    nodes = [
        Node(row[0], row[1], row[2], f"unit {name}") for name, row in zip(units, rows)
    ]
    edges = [
        Edge(i, r[4], r[3], 1, nodes[i].place) for i, r in enumerate(rows) if r[3:]
    ]
    graph = Graph("", text, nodes, edges, file="labels")
    graph.check()
    if faults := graph.scheme_faults():
        raise ValueError(" ".join(map(str, faults)))
    row = {"kind": kind, "thesis": theses[0] if theses else None, "units": rows}
    if lang == "zh":
        found = enumerate(paragraphs(NormalText(text, lang)), 1)
        row["paragraphs"] = [[*bounds, int(n in arguing)] for n, bounds in found]
    return row


def read(lang: str, documents: list[Any], answers: Path, output: Path) -> None:
    rows, left = [], set(range(1, len(documents) + 1))
    for block in re.split("^# *", answers.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        header, *lines = filter(None, map(str.strip, block.splitlines()))
        try:
            number, kind = header.split()
            left.remove(int(number))
            name, text = (documents[int(number) - 1][key] for key in ("doc", "text"))
            if kind != "skip":
                labels = read_answer(lang, text, kind, lines)
                rows.append({"doc": name, "md5": checksum(text), **labels})
        except (KeyError, ValueError) as error:
            print(f"# {header}: {error!r}")
    srsly.write_jsonl(output, rows)
    print(f"{len(rows)} documents read. Without an answer: {sorted(left)}")


def main(command: str, lang: str, pool: str, *files: str) -> None:
    documents: list[Any] = list(srsly.read_jsonl(pool))
    if command == "read":
        read(lang, documents, *map(Path, files))
    else:
        for number, document in enumerate(documents, 1):
            print(*sheet(lang, number, document["text"]), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
