"""The default model of the stance classifier.

Linear heads read each unit's words, and its vector if there is an embedding. From
their answers, three small models say whether the text argues, which of its units is
the thesis, and what part each other unit plays.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy
from spacy.util import registry
from thinc.api import Model

from ...annotations import STANCE_LABELS, Evidence
from ...text.indexed import Units
from ..estimator import CONTEXT, Gold
from . import stance_release_0_1
from .base import LexicalEstimator, new_state, version_weights
from .evidence import find_evidence
from .features.batch import Batch
from .features.stance import (
    context_features,
    neighbour_terms,
    own_terms,
    relative_vectors,
)
from .linear import UNKNOWN, Head, LinearTrainer, sigmoid
from .network import Network
from .parts import in_parts, split_passages
from .probes import fit_probes, probe
from .stance_correction import Answers, corrected, fit_stance_correction
from .stance_decisions import MCL, NEUT, OPP, Decisions, Readings, fit_decisions

# How the heads (see _heads) bear on mcl, pro, opp and neut.
_SIGNS = numpy.array(
    [[1, 1, 1, 0, 0, 0], [1, 1, -1, -1, 0, 0], [1, 1, -1, 1, 0, 0], [-1, -1, 0, 0, 0, 0]]
)  # fmt: skip
_PROBED_HEADS = 4
# With fewer, held-out answers are too noisy to learn from.
_MIN_UNITS, _MIN_TEXTS = 150, 10
_STRENGTH = 1.5


class StanceEstimator(LexicalEstimator):
    name = "stance"

    def set_state(self, state: dict[str, Any] | None) -> None:
        super().set_state(state)
        if state is not None:
            self._decisions = state.get("decisions") and Decisions(state["decisions"])
            self._network = state.get("network") and Network(state["network"])

    def fit(self, X: Sequence[Units], Y: Gold) -> dict[str, Any]:
        passages, origins = split_passages(X)
        batch = Batch(passages)
        if not set(Y.labels) <= set(STANCE_LABELS):
            # The heads ask about our labels. Others are learned as a correction to none.
            self.set_state(new_state(batch, columns=[], decisions=None))
            self.adapt(X, Y)
            return self.state
        docs = batch.doc_of_unit
        columns = [STANCE_LABELS.index(label) for label in Y.labels]
        known = Y.classes != CONTEXT
        stances = numpy.where(known, numpy.take(columns, Y.classes), CONTEXT)
        argues = numpy.bincount(docs, known & (stances != NEUT), len(passages)) > 0
        own, text_weights = (
            own_terms(batch),
            (version_weights(Y.groups) * Y.weights)[origins],
        )
        groups, weights = Y.groups[origins][docs], text_weights[docs]
        trainer = LinearTrainer(own + neighbour_terms(batch, own), groups, weights)
        heads = _heads(batch, stances, argues[docs], len(own))
        state = new_state(batch, linear=trainer.fit(heads), columns=columns)
        if known.sum() < _MIN_UNITS or len(set(groups[known].tolist())) < _MIN_TEXTS:
            return state | {"decisions": None}
        beliefs, vectors = (
            _beliefs(batch, trainer.held_out_logits(heads)),
            self.vectors(batch),
        )
        if vectors is not None:
            state["probes"], answers = fit_probes(
                relative_vectors(batch, vectors),
                heads[:_PROBED_HEADS],
                trainer.folds,
                weights,
            )
            beliefs = numpy.hstack([beliefs, answers])
        readings = Readings(batch, *context_features(batch, beliefs, vectors), vectors)
        return state | {"decisions": fit_decisions(readings, stances, text_weights)}

    def fit_corrections(
        self, X: Sequence[Units], Y: Gold
    ) -> list[dict[str, Any] | None]:
        passages, origins = split_passages(X)
        return [fit_stance_correction(self._answers(self.read(passages)), Y, origins)]

    @property
    def labels(self) -> list[str]:
        if self._corrections:
            return list(self._corrections[-1].state["labels"])
        return self._own_labels()

    def _own_labels(self) -> list[str]:
        return [STANCE_LABELS[column] for column in self.state["columns"]]

    @in_parts
    def predict(self, X: Sequence[Units]) -> numpy.ndarray:
        answers = self._answers(self.read(split_passages(X)[0]))
        return answers.probabilities.astype("float32")

    def _answers(self, batch: Batch) -> Answers:
        return reduce(corrected, self._corrections, self._own_answers(batch))

    def _own_answers(self, batch: Batch) -> Answers:
        own, state, vectors = own_terms(batch), self.state, self.vectors(batch)
        terms = own + neighbour_terms(batch, own)
        if not state["columns"]:
            nothing = numpy.zeros((batch.size, 1))
            return Answers(batch, terms, nothing, vectors, [], nothing[:, :0])
        logits = self._heads.logits(terms, batch.size)
        beliefs = _beliefs(batch, logits)
        if self._decisions:
            if vectors is not None:
                answers = probe(state["probes"], relative_vectors(batch, vectors))
                beliefs = numpy.hstack([beliefs, answers])
            features = context_features(batch, beliefs, vectors)
            found = self._decisions(Readings(batch, *features, vectors))
            found = found[:, state["columns"]]
        elif self._network:
            found = stance_release_0_1.probabilities(
                state, self._network, batch, beliefs
            )
        else:
            found = _first_stage_only(logits, state["columns"])
        return Answers(batch, terms, beliefs, vectors, self._own_labels(), found)

    @in_parts
    def explain(
        self, X: Sequence[Units], chosen: numpy.ndarray
    ) -> list[list[Evidence]]:
        batch, names = self.read(X), numpy.take(self.labels, chosen)[:, None]
        parts = [(c.heads, 1 * (names == c.state["labels"])) for c in self._corrections]
        if self.state["columns"]:
            parts.append((self._heads, (names == STANCE_LABELS) @ _SIGNS))
        return find_evidence(
            batch, own_terms(batch), parts, not self.is_from_release_0_1
        )


def _heads(
    batch: Batch, stances: numpy.ndarray, text_argues: numpy.ndarray, own: int
) -> list[Head]:
    def head(yes: numpy.ndarray, asked: numpy.ndarray, *settings: Any) -> Head:
        return Head(numpy.where(asked, yes, UNKNOWN), _STRENGTH, *settings)

    known = stances != CONTEXT
    argues = known & (stances != NEUT)
    opposes, before = stances == OPP, batch.neighbour(-1)
    pair = argues & argues[before] & (before >= 0)
    # One answer for a whole text shouldn't count as often as the text has units.
    per_text = 3 / numpy.sqrt(batch.doc_sizes[batch.doc_of_unit])
    return [
        head(text_argues, known, own, 0.5, per_text),
        head(argues, known & text_argues, own, 0.5),
        head(stances == MCL, argues, own),
        head(opposes, argues, own, 0.5),
        head(opposes, argues & (stances != MCL)),
        head(opposes != opposes[before], pair),
    ]


def _first_stage_only(logits: numpy.ndarray, columns: list[int]) -> numpy.ndarray:
    text, unit, thesis, opposes = sigmoid(logits[:, :4].clip(-20, 20)).T
    argues = text * unit
    premise = argues * (1 - thesis)
    labels = [argues * thesis, premise * (1 - opposes), premise * opposes, 1 - argues]
    known = numpy.column_stack(labels)[:, columns]
    return known / known.sum(axis=1, keepdims=True)


def _beliefs(batch: Batch, logits: numpy.ndarray) -> numpy.ndarray:
    sides = _chain(batch, logits[:, 4], logits[:, 5])
    thesis = logits[:, 2] - numpy.logaddexp(0, -logits[:, 1])
    return numpy.column_stack([logits, sides, thesis])


def _chain(batch: Batch, opposes: numpy.ndarray, turns: numpy.ndarray) -> numpy.ndarray:
    """The log-odds of opp when a unit's neighbours, and turns between them, count too.

    This is belief propagation along the text; a few rounds reach far enough.
    """
    coupling = numpy.tanh(-(turns + 0.5) / 2) * (batch.place_of_unit > 0) * 0.9
    forward, backward = numpy.zeros((2, batch.size))
    for _ in range(3):
        forward[1:] = _message(coupling[1:], (opposes + forward)[:-1])
        backward[:-1] = _message(coupling[1:], (opposes + backward)[1:])
    return opposes + forward + backward


def _message(coupling: numpy.ndarray, belief: numpy.ndarray) -> numpy.ndarray:
    return 2 * numpy.arctanh(coupling * numpy.tanh(belief / 2))


@registry.architectures("spacy_argmine.StanceModel.v1")
def build_stance_model(embed: Model | None = None) -> Model:
    return StanceEstimator(embed).as_model()
