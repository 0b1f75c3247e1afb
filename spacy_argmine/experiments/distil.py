"""Does the fast model gain from text that the ensemble has labelled?

The teacher is trained inside each fold, and labels only texts outside its test set.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from ..models.decoding import decode_stance
from .checkpoints import Checkpoints
from .protocols import Outcome, key_of, summarize, write_metrics
from .trf_members import (
    SAVED,
    Scores,
    as_outcomes,
    combined,
    ensemble_settings,
    fast_scores,
    member_scores,
    rows_by_doc,
)
from .trf_tasks import TASKS, Task

KEYS = "ru_argmicro_best", "zh_editorials_best"


def labelled(docs: Sequence[Doc], scores: Scores) -> list[Doc]:
    """Copies of the documents, with the labels that `scores` give to their units."""
    copies = []
    for doc, rows in zip(docs, rows_by_doc(scores, docs), strict=True):
        copy, group = doc.copy(), doc.spans[key_of(doc)]
        chosen = decode_stance(rows, scores.labels)
        copy.spans[group.name] = [
            Span(copy, span.start, span.end, scores.labels[column])
            for span, column in zip(group, chosen, strict=True)
        ]
        copy.spans[group.name].attrs.update(group.attrs)
        copies.append(copy)
    return copies


def trial(key: str, task: Task, steps: Checkpoints) -> dict[str, Any]:
    settings = ensemble_settings(task.config)
    teach = partial(combined, rule=settings["rule"], weight=settings["weight"])
    results: dict[str, list[Outcome]] = {"default": [], "distilled": []}
    added = 0
    for fold, split in enumerate(task.splits):
        assert split.fast is not None
        name = f"{key}-{fold}"
        slow, fast = member_scores(steps, name, task.config, split)
        teacher = teach(slow, fast)
        first = sum(len(doc.spans[key_of(doc)]) for doc in split.test)
        taught = labelled(split.spare, teacher._replace(rows=teacher.rows[first:]))
        added += len(teacher.rows) - first
        lesson = split._replace(fast=split.fast + taught, spare=())
        student = fast_scores(steps, f"{name}-student", task.config, lesson)
        for outcomes, scores in zip(results.values(), (fast, student)):
            outcomes += task.scored(as_outcomes(scores, split.test, fold))
    summaries = {name: summarize(outcomes) for name, outcomes in results.items()}
    return summaries | {"added_units": round(added / len(task.splits))}


def main() -> None:
    metrics = {}
    for key in KEYS:
        task = TASKS[key]()
        steps = Checkpoints(3 * len(task.splits), SAVED)
        metrics[key.removesuffix("_best")] = trial(key, task, steps)
    write_metrics("trf_distil", metrics)


if __name__ == "__main__":
    main()
