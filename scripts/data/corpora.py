"""The training corpora as Docs, with labelled spans under the default keys.

A group's attrs hold "doc_id" and, where they are known, "relations".
Paths are relative to the project's folder.
"""

import json
import re
from collections.abc import Iterator
from hashlib import md5
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any
from zipfile import ZipFile

from spacy.language import Language
from spacy.tokens import Doc

from spacy_argmine.annotations import PARAGRAPHS
from spacy_argmine.formats import arggraph, lcmc
from spacy_argmine.formats.graph import Graph, Node
from spacy_argmine.formats.spacy_doc import to_doc
from spacy_argmine.formats.xml import parse_xml
from spacy_argmine.text.normalize import Bounds

CORPORA = Path("assets/corpora")
LABELS = Path("assets/labels")
TRANSLATIONS = ("google", "yandex", "promt", "human", "en")

_RST_PART = re.compile(r"\w+\.(.+)_part_(\d+)\.rs3")


def argmicro(
    nlp: Language,
    translation: str = "google",
    units: str = "edu",
    folder: Path = CORPORA,
) -> list[Doc]:
    """The 283 microtexts: each EDU with its ADU's label, or ADUs with relations."""
    _check_choice("translation", translation, TRANSLATIONS)
    _check_choice("units", units, ("edu", "adu"))
    maker = "human" if translation == "human" else "machine"
    return [
        to_doc(graph, nlp)
        for part in (1, 2)
        for graph in _graphs(
            _asset(folder, f"translated_part{part}_{maker}.zip"), translation, units
        )
    ]


def persessays(nlp: Language, folder: Path = CORPORA) -> list[Doc]:
    """The 399 essays. A claim has a relation to each major claim."""
    graphs = _graphs(_asset(folder, "PersEssaysRus.zip"), "google", "adu")
    return [to_doc(graph, nlp) for graph in graphs]


def _graphs(path: Path, translation: str, units: str) -> Iterator[Graph]:
    with ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if name.endswith(".xml"):
                yield arggraph.read(
                    archive.read(name),
                    f"{path}/{name}",
                    lang="ru",
                    translation=translation,
                    join_edus=units == "adu",
                )


def native(nlp: Language, split: str, folder: Path = CORPORA) -> list[Doc]:
    """Ru-RSTreebank news and blogs with a model label for each whole sentence."""
    docs = []
    for row, text, _ in _native_texts(split, folder):
        nodes = [
            Node(start, end, label or "") for start, end, label in row["sentences"]
        ]
        attrs = {"kind": row["kind"], "segmented": False}
        docs.append(to_doc(Graph(row["doc"], text, nodes, attrs=attrs), nlp))
    return docs


def native_segments(
    split: str, folder: Path = CORPORA
) -> list[tuple[str, list[Bounds]]]:
    """The texts of `native`, each with the offsets of the corpus's own segments."""
    return [(text, clauses) for _, text, clauses in _native_texts(split, folder)]


def _native_texts(
    split: str, folder: Path
) -> Iterator[tuple[dict[str, Any], str, list[Bounds]]]:
    # Only listed documents are opened: the others are reserved for testing.
    _check_choice("split", split, ("train", "dev"))
    rows = [row for row in _labels("ru_native.jsonl") if row["split"] == split]
    with ZipFile(_asset(folder, "rurstb_rs3.zip")) as archive:
        parts: dict[str, list[tuple[int, str]]] = {}
        for name in archive.namelist():
            if match := _RST_PART.fullmatch(PurePath(name).name):
                parts.setdefault(match[1], []).append((int(match[2]), name))
        for row in rows:
            segments = [
                segment.text or ""
                for _, name in sorted(parts.get(row["doc"], ()))
                for segment in parse_xml(archive.read(name), name, "rst", "utf-8").iter(
                    "segment"
                )
            ]
            text, clauses = _join_segments(segments)
            check_md5(text, row, f"Ru-RSTreebank document {row['doc']}")
            yield row, text, clauses


def _join_segments(segments: list[str]) -> tuple[str, list[Bounds]]:
    text, bounds, separator = "", [], ""
    for segment in segments:
        for i, piece in enumerate(segment.split("<P>")):
            if i and text:
                separator = "\n"
            if piece := " ".join(re.sub("IMG-TXT|IMG", "", piece).split()):
                text += separator + piece
                bounds.append((len(text) - len(piece), len(text)))
                separator = " "
    return text, bounds


def lcmc_category(letter: str, folder: Path = CORPORA) -> list[lcmc.Paragraph]:
    """All paragraphs of a category, with words and tags: A is news, B editorials."""
    path = _asset(folder, f"LCMC_{letter}.XML")
    return lcmc.read(path.read_bytes(), str(path), "utf-8")


def lcmc_paragraphs(
    nlp: Language, extra: bool = False, folder: Path = CORPORA
) -> list[Doc]:
    """A Doc for each model-labelled paragraph; "doc_id" is its sample."""
    rows = _labels("zh_lcmc_extra.jsonl" if extra else "zh_lcmc.jsonl")
    rows.sort(key=lambda row: (row["sample"], row["paragraph"]))
    docs = []
    for letter, category_rows in groupby(rows, lambda row: row["sample"][0]):
        paragraphs = {p[:2]: p for p in lcmc_category(letter, folder)}
        for row in category_rows:
            sample, number = at = row["sample"], row["paragraph"]
            text = paragraphs[at].text if at in paragraphs else ""
            check_md5(text, row, f"LCMC sample {sample}, paragraph {number}")
            nodes = [Node(0, len(text), row["label"] or "")]
            graph = Graph(sample, text, nodes, key=PARAGRAPHS)
            graph.attrs["paragraph"] = number
            docs.append(to_doc(graph, nlp))
    return docs


def folds(name: str) -> list[list[str]]:
    """Five lists of document ids: argmicro, argmicro_topics or persessays."""
    table = json.loads((LABELS / "ru_folds.json").read_text(encoding="utf-8"))
    _check_choice("folds", name, tuple(table))
    return table[name]


def lcmc_fold(sample: str) -> int:
    return int(sample[1:]) % 5


def _asset(folder: Path, name: str) -> Path:
    path = Path(folder, name)
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing. Run `spacy project assets`.")
    return path


def _labels(name: str) -> list[dict[str, Any]]:
    with (LABELS / name).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def checksum(text: str) -> str:
    return md5(text.encode(), usedforsecurity=False).hexdigest()[:8]


def check_md5(text: str, row: dict[str, Any], what: str) -> None:
    if checksum(text) != row["md5"]:
        raise ValueError(
            f"{what} is not the text that was labelled. "
            "Fetch the corpus again with `spacy project assets`."
        )


def _check_choice(what: str, value: str, valid: tuple[str, ...]) -> None:
    if value not in valid:
        raise ValueError(f"Unknown {what} '{value}'. There are: {', '.join(valid)}.")
