"""The default model of the stance classifier.

Linear heads read each unit's words. A small network then weighs their answers for
the unit, its neighbours and its whole document, and gives the probabilities.
"""

from collections.abc import Sequence
from typing import Any

import numpy
from spacy.util import registry
from thinc.api import Model

from ..annotations import STANCE_LABELS, Evidence
from ..features.batch import Batch
from ..features.stance import dense_features, neighbour_terms, own_terms
from ..text.view import Units
from .estimator import CONTEXT, Gold, wrap_estimator
from .evidence import find_evidence
from .lexical import LexicalEstimator, training_batch, version_weights
from .linear import UNKNOWN, Head, LinearTrainer
from .network import fit_network, network_logits, softmax

MCL, PRO, OPP, NEUT = range(len(STANCE_LABELS))
# How the heads (see _heads) bear on mcl, pro, opp and neut.
_SIGNS = numpy.array(
    [[1, 0, 1, 0, 0, 0], [1, 0, -1, -1, 0, 0], [1, 0, -1, 1, 0, 0], [-1, 0, 0, 0, 0, 0]]
)
# With fewer, held-out answers are too noisy for the network to learn from.
_MIN_UNITS_FOR_NETWORK, _MIN_TEXTS_FOR_NETWORK = 150, 10
_STRENGTH, _CONTRAST = 2.0, 0.5
_BALANCE = 0.5


class StanceEstimator(LexicalEstimator):
    def fit(self, X: Sequence[Units], Y: Gold) -> dict[str, Any]:
        batch = training_batch(X)
        columns = [STANCE_LABELS.index(label) for label in Y.labels]
        known = Y.classes != CONTEXT
        stances = numpy.where(known, numpy.take(columns, Y.classes), CONTEXT)
        own, weights = own_terms(batch), version_weights(batch, Y.groups)
        groups = Y.groups[batch.doc_of_unit]
        trainer = LinearTrainer(own + neighbour_terms(batch, own), groups, weights)
        heads = _heads(batch, stances, len(own))
        network = None
        if (
            known.sum() >= _MIN_UNITS_FOR_NETWORK
            and len(set(groups[known].tolist())) >= _MIN_TEXTS_FOR_NETWORK
        ):
            features = _features(batch, trainer.held_out_logits(heads))
            classes, weights = Y.classes[known], weights[known]
            # Rare labels count for more, which is what macro-F1 rewards.
            weights = weights * numpy.bincount(classes, weights)[classes] ** -_BALANCE
            network = fit_network(features[known], classes, weights)
        return {
            "lexicon": batch.lexicon.source,
            "linear": trainer.fit(heads),
            "network": network,
            "columns": columns,
        }

    def predict(self, X: Sequence[Units]) -> numpy.ndarray:
        batch = self.read(X)
        own = own_terms(batch)
        logits = self._heads.logits(own + neighbour_terms(batch, own), batch.size)
        if self.state["network"] is None:
            signs = _SIGNS[self.state["columns"]]
            answers = numpy.logaddexp(0, -logits[:, None] * signs) * abs(signs)
            logits = -answers.sum(axis=2)
        else:
            logits = network_logits(self.state["network"], _features(batch, logits))
        return softmax(logits).astype("float32")

    def explain(
        self, X: Sequence[Units], chosen: numpy.ndarray
    ) -> list[list[Evidence]]:
        batch = self.read(X)
        signs = _SIGNS[self.state["columns"]][chosen]
        return find_evidence(batch, own_terms(batch), self._heads, signs)


def _heads(batch: Batch, stances: numpy.ndarray, own_families: int) -> list[Head]:
    def head(yes: numpy.ndarray, asked: numpy.ndarray, families: int | None) -> Head:
        return Head(numpy.where(asked, yes, UNKNOWN), _STRENGTH, families, _CONTRAST)

    known = stances != CONTEXT
    argues = known & (stances != NEUT)
    text_argues = numpy.bincount(batch.doc_of_unit, argues)[batch.doc_of_unit] > 0
    opposes, before = stances == OPP, batch.neighbour(-1)
    pair = argues & argues[before] & (before >= 0)
    return [
        head(argues, known, own_families),
        head(text_argues, known, own_families),
        head(stances == MCL, argues, own_families),
        head(opposes, argues, own_families),
        head(opposes, argues & (stances != MCL), None),
        head(opposes != opposes[before], pair, None),
    ]


def _features(batch: Batch, logits: numpy.ndarray) -> numpy.ndarray:
    sides = _chain(batch, logits[:, 4], logits[:, 5])
    thesis = logits[:, 2] - numpy.logaddexp(0, -logits[:, 0])
    return dense_features(batch, numpy.column_stack([logits, sides, thesis]))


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
def build_stance_model() -> Model:
    return wrap_estimator("argmine_stance", StanceEstimator(), bundled="stance")
