"""The default model of the segmenter: where to cut inside a sentence."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy
from spacy.util import registry
from thinc.api import Model

from ...text.indexed import Units
from ...text.normalize import Bounds
from .base import LexicalEstimator, new_state
from .correction import Inputs, fit_correction, yes_or_no
from .features.bags import Terms
from .features.batch import Batch
from .features.boundaries import cut_terms
from .features.cuts import Cuts, candidate_cuts
from .linear import UNKNOWN, Head, LinearTrainer
from .parts import parts_of, split_passages

GoldUnits = list[tuple[int, int, str]]  # start, end, label

_MIN_UNIT_WORDS = 3
_MIN_CUTS_TO_TUNE = 30
_STRENGTH = 2.0


class SegmenterEstimator(LexicalEstimator):
    """Takes each document's sentences, and gives the offsets of its units."""

    name = "segmenter"

    def fit(self, X: Sequence[Units], Y: Sequence[GoldUnits]) -> dict[str, Any]:
        batch = Batch(X)
        cuts = candidate_cuts(batch)
        targets = _targets(batch, cuts, Y)
        docs = batch.doc_of_unit[batch.unit_of_word[cuts.words]]
        trainer = LinearTrainer(cut_terms(batch, cuts), docs, numpy.ones(len(docs)))
        heads = [Head(targets, _STRENGTH)]
        threshold = 0.0
        if (targets == 1).sum() >= _MIN_CUTS_TO_TUNE:
            known = targets != UNKNOWN
            threshold = _best_threshold(
                trainer.held_out_logits(heads)[known, 0], targets[known]
            )
        return new_state(batch, linear=trainer.fit(heads), threshold=threshold)

    def _logits(self, terms: list[Terms], cuts: Cuts) -> numpy.ndarray:
        logits = self._heads.logits(terms, len(cuts.words)) - self.state["threshold"]
        return self.corrected(logits, partial(_inputs, terms))

    def fit_corrections(
        self, X: Sequence[Units], Y: Sequence[GoldUnits]
    ) -> list[dict[str, Any] | None]:
        batch = self.read(X)
        cuts = candidate_cuts(batch)
        terms = cut_terms(batch, cuts)
        logits = self._logits(terms, cuts)
        question = yes_or_no(logits, _targets(batch, cuts, Y)[:, None])
        docs = batch.doc_of_unit[batch.unit_of_word[cuts.words]]
        return [fit_correction(question, _inputs(terms, logits), docs)]

    def predict(self, X: Sequence[Units]) -> list[list[Bounds]]:
        edges = [
            [offset for bounds in units.bounds for offset in bounds] for units in X
        ]
        passages, origins = split_passages(X)
        for part in parts_of(passages):
            batch = self.read(passages[part])
            cuts = candidate_cuts(batch)
            logits = self._logits(cut_terms(batch, cuts), cuts)[:, 0]
            words = _apart(batch, cuts, logits, logits > 0)
            for passage, (_, _, end), (_, start, _) in zip(
                batch.doc_of_unit[batch.unit_of_word[words]].tolist(),
                batch.locate(words - 1, words),
                batch.locate(words, words + 1),
            ):
                edges[origins[part.start + passage]] += end, start
        return [
            units.indexed.with_noise(list(zip(e[::2], e[1::2])))
            for units, e in zip(X, map(sorted, edges))
        ]


def _inputs(terms: list[Terms], logits: numpy.ndarray) -> Inputs:
    return Inputs(terms, [(logits, 1.0)])


def _targets(batch: Batch, cuts: Cuts, Y: Sequence[GoldUnits]) -> numpy.ndarray:
    """A cut is right if the words on its two sides are in different gold units."""
    starts = [[start for start, _, _ in units] for units in Y]

    def unit_at(doc: int, offset: int) -> int | None:
        index = bisect_right(starts[doc], offset) - 1
        return index if index >= 0 and offset < Y[doc][index][1] else None

    targets = []
    for doc, (_, before, _), (_, after, _) in zip(
        batch.doc_of_unit[batch.unit_of_word[cuts.words]].tolist(),
        batch.locate(cuts.words - 1, cuts.words),
        batch.locate(cuts.words, cuts.words + 1),
    ):
        left, right = unit_at(doc, before), unit_at(doc, after)
        # The corpora never cut text that doesn't argue, whatever its syntax.
        if left == right and (left is None or Y[doc][left][2] == "neut"):
            targets.append(UNKNOWN)
        else:
            targets.append(int(left != right))
    return numpy.array(targets, dtype="int64")


def _best_threshold(logits: numpy.ndarray, targets: numpy.ndarray) -> float:
    """The one with the best F1."""
    options = numpy.linspace(-2.5, 1.0, 15)
    chosen = logits > options[:, None]
    return float(
        options[(chosen @ targets / (chosen.sum(axis=1) + targets.sum())).argmax()]
    )


def _apart(
    batch: Batch, cuts: Cuts, logits: numpy.ndarray, wanted: numpy.ndarray
) -> numpy.ndarray:
    """Of two cuts with hardly anything between them, only the likelier."""
    kept: list[tuple[int, float]] = []
    least, content = batch.language.cut_rules.min_content, cuts.content
    for word, logit in zip(cuts.words[wanted].tolist(), logits[wanted].tolist()):
        if not kept or (
            word - kept[-1][0] > _MIN_UNIT_WORDS
            and content[word] - content[kept[-1][0]] >= least
        ):
            kept.append((word, logit))
        elif logit > kept[-1][1]:
            kept[-1] = word, logit
    return numpy.array([word for word, _ in kept], dtype="int64")


@registry.architectures("spacy_argmine.SegmenterModel.v1")
def build_segmenter_model() -> Model:
    return SegmenterEstimator().as_model()
