"""Corrections to the stance model, which may give it other labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy

from ..decoding import decode_stance
from ..estimator import CONTEXT, Gold
from .correction import Correction, Inputs, fit_correction, which_class
from .features import profile
from .features.bags import Terms
from .features.batch import Batch
from .features.stance import context_features, relative_vectors
from .network import softmax

# On other text than its own, a model is never as sure as it says.
_LEAST_CHANCE = 1e-3


class Answers(NamedTuple):
    """What the model has made of a batch so far."""

    batch: Batch
    terms: Sequence[Terms]
    beliefs: numpy.ndarray
    vectors: numpy.ndarray | None
    labels: list[str]  # none, where there is no model yet
    probabilities: numpy.ndarray


def corrected(answers: Answers, correction: Correction) -> Answers:
    labels = list(correction.state["labels"])
    change = correction(_inputs(answers, labels), answers.batch.size)
    found = softmax(_logits(answers, labels) + change)
    return answers._replace(labels=labels, probabilities=found)


def fit_stance_correction(
    answers: Answers, Y: Gold, origins: Sequence[int]
) -> dict[str, Any] | None:
    """`origins` has the document of each of the batch's passages."""
    labels = _labels(answers.labels, Y)
    columns = [labels.index(label) for label in Y.labels]
    classes = numpy.where(Y.classes != CONTEXT, numpy.take(columns, Y.classes), CONTEXT)

    def decide(probabilities: numpy.ndarray) -> numpy.ndarray:
        return decode_stance(probabilities, labels, answers.batch.doc_sizes)

    is_rival = labels == answers.labels
    question = which_class(
        _logits(answers, labels), classes, decide if is_rival else None
    )
    docs = numpy.take(origins, answers.batch.doc_of_unit)
    weights = question.weights * numpy.broadcast_to(Y.weights, len(Y.groups))[docs]
    state = fit_correction(
        question._replace(weights=weights), _inputs(answers, labels), Y.groups[docs]
    )
    return state and state | {"labels": labels}


def _labels(known: list[str], Y: Gold) -> list[str]:
    """The model keeps its labels, unless most units that argue have others."""
    counts = numpy.bincount(Y.classes[Y.classes != CONTEXT], minlength=len(Y.labels))
    new = [label for label in Y.labels if label not in known]
    arguing = {label: n for label, n in zip(Y.labels, counts) if label != "neut"}
    mostly_new = 2 * sum(arguing.get(x, 0) for x in new) > sum(arguing.values())
    if not known or (mostly_new and len(Y.labels) > 1):
        return list(Y.labels)
    return known + new


def _logits(answers: Answers, labels: list[str]) -> numpy.ndarray:
    """The model's own, where it has a label of that name."""
    logs = dict(zip(answers.labels, numpy.log(answers.probabilities.T + _LEAST_CHANCE)))
    unknown = numpy.full(answers.batch.size, -numpy.log(len(labels)))
    return numpy.column_stack([logs.get(label, unknown) for label in labels])


def _inputs(answers: Answers, labels: list[str]) -> Inputs:
    batch, vectors = answers.batch, answers.vectors
    logs = numpy.log(answers.probabilities + _LEAST_CHANCE)
    beliefs = numpy.hstack([answers.beliefs, logs])
    tables = [
        (beliefs, 1.5),
        (numpy.hstack([profile.place(batch), profile.outline(batch)]), 1.5),
        (context_features(batch, beliefs, vectors)[0], 1.5),
    ]
    if answers.labels and labels != answers.labels:
        # A new label is often an old one by another name.
        tables.append((answers.probabilities, 4.0))
    if vectors is not None:
        tables.append((relative_vectors(batch, vectors), 1.0))
    return Inputs(answers.terms, tables)
