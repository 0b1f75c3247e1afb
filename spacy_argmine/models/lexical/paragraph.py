"""The default model of the paragraph scorer."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy
from spacy.util import registry
from thinc.api import Model

from ...annotations import PARAGRAPH_LABELS, Evidence
from ...errors import import_extra
from ...text.indexed import Units
from ..estimator import CONTEXT, Gold
from .base import LexicalEstimator, new_state
from .correction import Inputs, fit_correction, yes_or_no
from .evidence import find_evidence
from .features.batch import Batch
from .features.paragraph import paragraph_terms
from .linear import UNKNOWN, Head, LinearTrainer, sigmoid
from .parts import in_parts
from .probes import fit_probes, probe

_MIN_TO_CALIBRATE = 30  # paragraphs of each class
_STRENGTH, _CONTRAST = 4.0, 0.5


class ParagraphEstimator(LexicalEstimator):
    """Linear heads, weighed and calibrated on paragraphs of texts they have not seen."""

    name = "paragraph"

    def fit(self, X: Sequence[Units], Y: Gold) -> dict[str, Any]:
        batch = Batch(X)
        known = Y.classes != CONTEXT
        argues = Y.classes == 0
        heads = [Head(numpy.where(known, argues, UNKNOWN), _STRENGTH, None, _CONTRAST)]
        groups, weights = Y.groups[batch.doc_of_unit], numpy.ones(batch.size)
        trainer = LinearTrainer(paragraph_terms(batch), groups, weights)
        state = new_state(batch, linear=trainer.fit(heads), slope=1.0, shift=0.0)
        if numpy.bincount(Y.classes[known]).min() < _MIN_TO_CALIBRATE:
            return state
        answers = trainer.held_out_logits(heads)
        if (vectors := self.vectors(batch)) is not None:
            probes, probed = fit_probes(vectors, heads, trainer.folds, weights)
            answers = numpy.hstack([answers, probed])
        # The training data's mix of genres says nothing about the user's, so the
        # probability is for text in which both answers are equally common.
        learner = import_extra("sklearn.linear_model", "train").LogisticRegression(
            class_weight="balanced"
        )
        slope, *probe_slope = (
            learner.fit(answers[known], argues[known]).coef_[0].tolist()
        )
        if slope > 0:
            state |= {"slope": slope, "shift": learner.intercept_.item()}
            if probe_slope:
                state["probes"] = {k: v * probe_slope[0] for k, v in probes.items()}
        return state

    def _logits(self, batch: Batch) -> numpy.ndarray:
        state = self.state
        logits = state["slope"] * self._heads.logits(paragraph_terms(batch), batch.size)
        if "probes" in state and (vectors := self.vectors(batch)) is not None:
            logits += probe(state["probes"], vectors)
        return self.corrected(logits + state["shift"], partial(self._inputs, batch))

    def _inputs(self, batch: Batch, logits: numpy.ndarray) -> Inputs:
        vectors = self.vectors(batch)
        tables = [logits] if vectors is None else [logits, vectors]
        return Inputs(paragraph_terms(batch), [(table, 1.0) for table in tables])

    def fit_corrections(
        self, X: Sequence[Units], Y: Gold
    ) -> list[dict[str, Any] | None]:
        batch = self.read(X)
        argues = numpy.take(Y.labels, Y.classes) == PARAGRAPH_LABELS[0]
        targets = numpy.where(Y.classes != CONTEXT, argues, UNKNOWN)
        logits = self._logits(batch)
        question, inputs = (
            yes_or_no(logits, targets[:, None]),
            self._inputs(batch, logits),
        )
        return [fit_correction(question, inputs, Y.groups[batch.doc_of_unit])]

    @in_parts
    def predict(self, X: Sequence[Units]) -> numpy.ndarray:
        argues = sigmoid(self._logits(self.read(X)))
        return numpy.hstack([argues, 1 - argues]).astype("float32")

    @in_parts
    def explain(
        self, X: Sequence[Units], chosen: numpy.ndarray
    ) -> list[list[Evidence]]:
        batch = self.read(X)
        signs = numpy.where(chosen == 0, 1.0, -1.0)[:, None]
        parts = [(self._heads, signs * self.state["slope"])]
        parts += [(correction.heads, signs) for correction in self._corrections]
        return find_evidence(
            batch, paragraph_terms(batch), parts, not self.is_from_release_0_1
        )


@registry.architectures("spacy_argmine.ParagraphModel.v1")
def build_paragraph_model(embed: Model | None = None) -> Model:
    return ParagraphEstimator(embed).as_model()
