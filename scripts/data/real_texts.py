"""Real texts that allow commercial use, with their model-made labels.

`assets/labels/LANG_real.jsonl` has a row a document: "doc" (source/id), "md5", "kind",
"units" as [start, end, label] with [type, target] added where there is a relation,
"thesis" (the unit that states it best) and, for Chinese, "paragraphs" as
[start, end, argues]. `LANG_real_again.jsonl` has a second pass over a tenth of them.
"""

from functools import cache
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from scripts.data.corpora import CORPORA, LABELS, check_md5
from scripts.data.sources import ru, zh
from scripts.data.sources.base import Source
from spacy_argmine.annotations import PARAGRAPH_LABELS, PARAGRAPHS
from spacy_argmine.formats.graph import Edge, Graph, Node
from spacy_argmine.formats.spacy_doc import annotate, to_doc

SOURCES = {"ru": ru.SOURCES, "zh": zh.SOURCES}


def label_rows(lang: str, again: bool = False) -> list[dict[str, Any]]:
    rows: Any = srsly.read_jsonl(LABELS / f"{lang}_real{'_again' * again}.jsonl")
    return list(rows)


@cache
def source_texts(source: Source, folder: Path) -> dict[str, str]:
    if not (folder / source.name).is_dir():
        raise FileNotFoundError(
            f"{folder / source.name} is missing. Run `spacy project assets`."
        )
    return dict(source.read(folder / source.name))


def graph_of(row: dict[str, Any], text: str) -> Graph:
    units = row["units"]
    edges = [Edge(i, unit[4], unit[3]) for i, unit in enumerate(units) if unit[3:]]
    attrs = {"kind": row["kind"], "source": row["doc"].partition("/")[0]}
    return Graph(row["doc"], text, [Node(*u[:3]) for u in units], edges, attrs=attrs)


def real_texts(nlp: Language, split: str, folder: Path = CORPORA) -> list[Doc]:
    """The documents of the "train" or the "test" sources in `nlp`'s language."""
    sources = {s.name: s for s in SOURCES[str(nlp.lang)] if s.split == split}
    docs = []
    for row in label_rows(str(nlp.lang)):
        name, _, id_ = row["doc"].partition("/")
        if name in sources:
            text = source_texts(sources[name], folder).get(id_, "")
            check_md5(text, row, row["doc"])
            docs.append(to_doc(graph_of(row, text), nlp))
            if "paragraphs" in row:
                nodes = [
                    Node(start, end, PARAGRAPH_LABELS[not argues])
                    for start, end, argues in row["paragraphs"]
                ]
                annotate(docs[-1], Graph(row["doc"], text, nodes, key=PARAGRAPHS))
    return docs


def unlabelled_texts(lang: str, folder: Path = CORPORA) -> list[str]:
    """The other documents of the training sources."""
    labelled = {row["doc"] for row in label_rows(lang)}
    return [
        text
        for source in SOURCES[lang]
        if source.split == "train"
        for id_, text in source_texts(source, folder).items()
        if f"{source.name}/{id_}" not in labelled
    ]
