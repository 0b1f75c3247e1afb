"""Passages on one side of one claim, with the key point that each makes."""

import csv
import shelve
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import srsly

from scripts.data.corpora import CORPORA
from spacy_argmine.models.neural.sentence_vectors import sentence_vectors

WRITTEN = Path("assets/key_points")
VECTORS = Path("corpus/sentence_vectors")


class Side(NamedTuple):
    lang: str
    claim: str
    side: str
    texts: list[str]
    # For each text. None where people matched it to no key point, or to several.
    points: list[str | None]


def _sides(lang: str, rows: Iterator[tuple[str, str, str, str | None]]) -> list[Side]:
    sides: dict[tuple[str, str], Side] = {}
    for claim, side, text, point in rows:
        found = sides.setdefault((claim, side), Side(lang, claim, side, [], []))
        found.texts.append(text)
        found.points.append(point)
    return list(sides.values())


def argkp(part: str) -> list[Side]:
    """ArgKP-2021 (Friedman et al. 2021): `train`, `dev` or `test`."""

    def table(name: str) -> list[dict[str, str]]:
        with (CORPORA / f"{name}_{part}.csv").open(
            encoding="utf-8", newline=""
        ) as file:
            return list(csv.DictReader(file))

    names = {row["key_point_id"]: row["key_point"] for row in table("key_points")}
    matched: dict[str, list[str]] = {}
    for row in table("labels"):
        if row["label"] == "1":
            matched.setdefault(row["arg_id"], []).append(names[row["key_point_id"]])

    def rows() -> Iterator[tuple[str, str, str, str | None]]:
        for row in table("arguments"):
            points = matched.get(row["arg_id"], [])
            point = points[0].strip() if len(points) == 1 else None
            side = "for" if row["stance"] == "1" else "against"
            yield row["topic"].strip(), side, row["argument"].strip(), point

    return _sides("en", rows())


def written(lang: str) -> list[Side]:
    """Under `# SIDE: CLAIM`, a paragraph is a group; a line after `- ` stands alone."""

    def rows() -> Iterator[tuple[str, str, str, str | None]]:
        text = (WRITTEN / f"{lang}.txt").read_text(encoding="utf-8")
        for paragraph in text.strip().split("\n\n"):
            if paragraph.startswith("# "):
                side, claim = paragraph[2:].split(": ", 1)
                continue
            for line in paragraph.splitlines():
                point = line if line.startswith("- ") else paragraph
                yield claim, side, line.removeprefix("- "), point

    return _sides(lang, rows())


def aspects(path: Path) -> list[Side]:
    """The sentences of ru_topic_sentences.jsonl that take a side."""
    lines: Any = srsly.read_jsonl(path)
    sided = (row for row in lines if row["label"] in ("for", "against"))
    return _sides(
        "ru", ((r["topic"], r["label"], r["text"], r["aspect"] or None) for r in sided)
    )


def cached_vectors(texts: list[str]) -> numpy.ndarray:
    """`sentence_vectors`, each computed once for all commands."""
    VECTORS.parent.mkdir(exist_ok=True)
    with shelve.open(str(VECTORS)) as known:
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, sentence_vectors(new)))
        return numpy.array([known[text] for text in texts])
