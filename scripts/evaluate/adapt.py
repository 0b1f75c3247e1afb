"""Learning curves of `spacy-argmine adapt`, and its time. No adapted weights are kept.

Each document is scored once, from raw text, by models that learned from others.
"""

import os
import resource
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import srsly
import typer
from spacy.language import Language
from spacy.tokens import Span
from spacy.training import Example

from scripts.data.corpora import CORPORA
from scripts.data.real_texts import real_texts
from scripts.evaluate.protocols import write_metrics
from spacy_argmine.annotations import ADUS
from spacy_argmine.formats.graph import CONTEXT
from spacy_argmine.pipeline.defaults import GRADES, blank, load
from spacy_argmine.record import Record, to_record
from spacy_argmine.training.account import Report
from spacy_argmine.training.adapt import prepared_pipes
from spacy_argmine.training.adapt_data import as_examples
from spacy_argmine.training.adapt_scores import Decisions, compare, decisions, trial

DOCUMENTS, COMMENTS = (5, 10, 30), (30, 100, 300)
# The fewest that leave enough to learn from.
DOCUMENT_FOLDS, COMMENT_FOLDS = 3, 5
STANCE, TOPICS = "adu_stance_classifier", "topic_stance_classifier"

app = typer.Typer()


def essay_records(folder: Path) -> list[Record]:
    rows: Any = srsly.read_jsonl(folder / "zh_essays.jsonl")
    keys = "start", "end", "label"
    return [
        {"id": row["id"], "lang": "zh", "text": row["text"]}
        | {"adus": [dict(zip(keys, unit)) for unit in row["sentences"]]}
        for row in rows
    ]


def column_records(folder: Path) -> list[Record]:
    docs = real_texts(blank("ru"), "test", folder)
    own = [doc for doc in docs if doc.spans[ADUS].attrs["source"] == "yegor256"]
    return [to_record(doc, id=str(number)) for number, doc in enumerate(own)]


def comment_records(folder: Path) -> dict[str, list[Record]]:
    """For each claim, the comments that speak of it."""
    found: dict[str, list[Record]] = {}
    row: Any
    for row in srsly.read_jsonl(folder / "ru_topic_comments.jsonl"):
        for claim, label in row["stance"].items():
            if label != "unrelated":
                record = {"id": row["id"], "lang": "ru", "text": row["text"]}
                record["topics"] = {claim: {"label": label}}
                found.setdefault(claim, []).append(record)
    return found


def splits(
    examples: Sequence[Example], count: int
) -> Iterator[tuple[list[Example], list[Example]]]:
    examples = Random(0).sample(examples, len(examples))
    for fold in range(count):
        others = [eg for place, eg in enumerate(examples) if place % count != fold]
        yield Random(fold).sample(others, len(others)), examples[fold::count]


def units_from_nothing(
    lang: str, grade: str, train: list[Example], test: list[Example]
) -> Decisions:
    nlp = load(lang, evidence=False, optimize=grade)
    nlp.select_pipes(enable=["adu_segmenter", STANCE])
    nlp.initialize(lambda: train)
    pipe: Any = nlp.get_pipe(STANCE)
    return decisions(nlp, [pipe], test)[STANCE]


def comments_from_nothing(train: list[Example], test: list[Example]) -> Decisions:
    """A classifier of words, to which a comment is one unit."""
    nlp = blank("ru")
    pipe = nlp.add_pipe(STANCE)

    def whole(example: Example) -> Example:
        (stance,) = example.reference._.topic_stance.values()
        doc = nlp.make_doc(example.reference.text)
        doc.spans[ADUS] = [Span(doc, 0, len(doc), stance["label"])]
        return Example(doc.copy(), doc)

    nlp.initialize(lambda: list(map(whole, train)))
    pairs = [(pipe(eg.predicted), eg.reference) for eg in map(whole, test)]
    return [[(y.spans[ADUS][0].label_, x.spans[ADUS][0].label_)] for x, y in pairs]


def curve(
    nlp: Language, pipes: list[Any], examples: list[Example], grade: str | None
) -> dict[str, Any]:
    """Without a grade, of the topic classifier."""
    folds = list(splits(examples, DOCUMENT_FOLDS if grade else COMMENT_FOLDS))
    main = STANCE if grade else TOPICS
    before = decisions(nlp, pipes, [eg for _, test in folds for eg in test])
    metrics: dict[str, Any] = {pipe.name: {} for pipe in pipes}
    for size in DOCUMENTS if grade else COMMENTS:
        assert all(len(train) >= size for train, _ in folds)
        runs = [trial(nlp, pipes, train[:size], test) for train, test in folds]
        for pipe in pipes:
            after = [own for run in runs for own in run[pipe.name]]
            if found := compare(pipe, before[pipe.name], after):
                metrics[pipe.name]["bundled"] = round(found.before.value, 4)
                metrics[pipe.name][str(size)] = {
                    "adapted": round(found.after.value, 4),
                    "gain": {k: round(x, 4) for k, x in found.gain._asdict().items()},
                }
        anew: Decisions = []
        for train, test in folds:
            if grade:
                anew += units_from_nothing(str(nlp.lang), grade, train[:size], test)
            else:
                anew += comments_from_nothing(train[:size], test)
        metrics[main][str(size)]["from_nothing"] = _score(nlp, main, anew)
    golds = Counter(right for own in before[main] for right, _ in own)
    trivial = [
        [(right, golds.most_common(1)[0][0]) for right, _ in own] for own in anew
    ]
    metrics[main]["always_commonest"] = _score(nlp, main, trivial)
    return metrics | {"documents": len(examples)}


def _score(nlp: Any, name: str, found: Decisions) -> float:
    comparison = compare(nlp.get_pipe(name), found, found)
    assert comparison is not None
    return round(comparison.after.value, 4)


def _units(name: str, records: list[Record]) -> None:
    metrics = {}
    for grade in GRADES:
        nlp = load(records[0]["lang"], evidence=False, optimize=grade)
        examples = as_examples(records, nlp, CONTEXT, Report())
        metrics[grade] = curve(
            nlp, prepared_pipes(nlp, examples, print), examples, grade
        )
    write_metrics(name, metrics)


@app.command()
def essays(folder: Path = CORPORA) -> None:
    _units("adapt_zh_essays", essay_records(folder))


@app.command()
def columns(folder: Path = CORPORA) -> None:
    _units("adapt_ru_columns", column_records(folder))


@app.command()
def comments(folder: Path = CORPORA, most_claims: int | None = None) -> None:
    """A model for each claim, those with the fewest comments first; and the means."""
    claims = {}
    by_size = sorted(comment_records(folder).items(), key=lambda item: len(item[1]))
    for claim, records in by_size[:most_claims]:
        start = process_time()
        nlp = blank("ru")
        examples = as_examples(records, nlp, CONTEXT, Report())
        pipes = prepared_pipes(nlp, examples, print)
        with pipes[0].adapting():
            claims[claim] = curve(nlp, pipes, examples, None)
        claims[claim]["seconds"] = round(process_time() - start)
    own = [found[TOPICS] for found in claims.values()]
    means: dict[str, Any] = {
        key: round(fmean(found[key] for found in own), 4)
        for key in ("bundled", "always_commonest")
    }
    for size in map(str, COMMENTS):
        means[size] = {
            key: round(fmean(found[size][key] for found in own), 4)
            for key in ("adapted", "from_nothing")
        }
    means["seconds"] = max(found["seconds"] for found in claims.values())
    write_metrics("adapt_ru_comments", means | {"claims": claims})


def _seconds(records: list[Record], grade: str) -> int:
    """The processor's time for the whole command, on one thread."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with TemporaryDirectory() as folder:
        srsly.write_jsonl(Path(folder, "in.jsonl"), records)
        command = "adapt", f"{folder}/in.jsonl", "-o", f"{folder}/out"
        subprocess.run(
            [sys.executable, "-m", "spacy_argmine", *command, "--optimize", grade],
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            check=True,
        )
    return round(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


@app.command()
def seconds(folder: Path = CORPORA) -> None:
    essays = essay_records(folder)[: DOCUMENTS[-1]]
    metrics = {f"essays_{grade}": _seconds(essays, grade) for grade in GRADES}
    write_metrics("speed_adapt", metrics)


if __name__ == "__main__":
    app()
