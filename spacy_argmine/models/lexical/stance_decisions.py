"""The stance model's three decisions: the text, its thesis, and the other units."""

from typing import Any, NamedTuple

import numpy

from ...annotations import STANCE_LABELS
from ...errors import import_extra
from ..estimator import CONTEXT
from .features import profile
from .features.batch import Batch
from .linear import sigmoid
from .network import Network, fit_classifier, fit_ranker, group_softmax, softmax

MCL, OPP, NEUT = map(STANCE_LABELS.index, ("mcl", "opp", "neut"))
_SHORT_UNITS = 12
_MIN_TEXTS = 10  # that argue, and that don't
# The share of the short and of the long training texts that don't argue which the
# threshold lets pass. A false thesis does more harm than a mild opinion that is missed.
_FALSE_ALARMS = {"words": (0.08, 0.08), "vectors": (0.07, 0.05)}
# A text is mostly treated as arguing or not; half an argument is of no use.
_SHARPNESS, _MAX_LOGIT = 4.0, 12.0
# Rare labels count for more, as macro-F1 rewards.
_BALANCE = 0.5
_ECHO = 0.4
_SUREST_THESIS = 0.99


class Readings(NamedTuple):
    """What the decisions rest on."""

    batch: Batch
    units: numpy.ndarray  # a row of features for each unit
    texts: numpy.ndarray  # and for each text
    vectors: numpy.ndarray | None


def fit_decisions(
    readings: Readings, stances: numpy.ndarray, text_weights: numpy.ndarray
) -> dict[str, Any]:
    """A decision that the labels give nothing to learn from is None."""
    batch, units = readings.batch, readings.units
    docs, known = batch.doc_of_unit, stances != CONTEXT
    argues = numpy.bincount(docs, known & (stances != NEUT)) > 0
    asked, weights = numpy.bincount(docs, known) > 0, text_weights[docs]
    state: dict[str, Any] = {"text": None, "thesis": None}
    state["restatement_weight"] = batch.language.restatement_weight
    state["layout_weight"] = batch.language.layout_weight
    rows = known & (stances != MCL)
    if numpy.bincount(argues[asked], minlength=2).min() >= _MIN_TEXTS:
        state["text"] = _fit_text(readings, argues, text_weights * asked)
        rows &= argues[docs] | (not (rows & argues[docs]).any())
    if MCL in stances:
        ranked = known & (numpy.bincount(docs, stances == MCL) > 0)[docs]
        # A short text has few rivals for its thesis, and so teaches less.
        lessons = weights * numpy.minimum(batch.doc_sizes[docs], _SHORT_UNITS)
        right = _thesis_weights(batch, stances)

        def ranker(features: numpy.ndarray, rows: numpy.ndarray) -> dict[str, Any]:
            columns = (column[rows] for column in (features, docs, right, lessons))
            return fit_ranker(
                *columns, width=24, members=4, epochs=8, dropout=0.1, decay=0.1
            )

        state["thesis"] = ranker(units, ranked)
        long = ranked & (batch.doc_sizes[docs] > _SHORT_UNITS)
        if state["layout_weight"] and long.any():
            state["layout"] = ranker(_layout(readings), long)
    roles, classes = numpy.unique(stances[rows], return_inverse=True)
    rarity = numpy.bincount(classes, weights[rows])[classes] ** -_BALANCE
    state["roles"] = roles.tolist()
    state["role"] = fit_classifier(units[rows], classes, weights[rows] * rarity)
    return state


def _layout(readings: Readings) -> numpy.ndarray:
    """The features that say where a unit stands, and not what its words are."""
    batch, vectors = readings.batch, readings.vectors
    parts = [
        f(batch)
        for f in (profile.shape, profile.place, profile.topicality, profile.outline)
    ]
    if vectors is not None:
        parts.append(profile.likeness(batch, vectors))
    return numpy.hstack(parts)


def _thesis_weights(batch: Batch, stances: numpy.ndarray) -> numpy.ndarray:
    """The first statement of the thesis counts in full, unless it is only the title."""
    docs, lines = batch.doc_of_unit, batch.line_of_unit
    title = (batch.place_of_unit == 0) & (numpy.bincount(lines)[lines] == 1)
    in_body = (stances == MCL) & ~title
    before = in_body.cumsum() - in_body
    first = in_body & (before == before[batch.doc_firsts][docs])
    return numpy.where(first, 1, batch.language.restatement_weight) * (stances == MCL)


def _fit_text(
    readings: Readings, argues: numpy.ndarray, weights: numpy.ndarray
) -> dict[str, Any]:
    features, long = readings.texts, readings.batch.doc_sizes > _SHORT_UNITS
    mean, spread = features.mean(axis=0), numpy.maximum(features.std(axis=0), 0.05)
    scaled = (features - mean) / spread
    learner = import_extra("sklearn.linear_model", "train").LogisticRegression(
        C=0.1 * max(1.0, 1000 / len(argues)), max_iter=1000
    )
    logits = learner.fit(scaled, argues, weights).decision_function(scaled)
    alarms = _FALSE_ALARMS["words" if readings.vectors is None else "vectors"]
    thresholds = numpy.zeros(2)
    for kind, share in enumerate(alarms):
        reports = logits[~argues & (weights > 0) & (long == kind)]
        if len(reports) >= _MIN_TEXTS:
            thresholds[kind] = numpy.quantile(reports, 1 - share).clip(-0.5, 3)
    slopes = learner.coef_[0] / spread
    return {"slopes": slopes, "shifts": learner.intercept_ - mean @ slopes - thresholds}


class Decisions:
    def __init__(self, state: dict[str, Any]) -> None:
        self._state = state
        self._text, self._roles = state["text"], list(state["roles"])
        self._role = Network(state["role"])
        self._thesis = state["thesis"] and Network(state["thesis"])
        self._layout = state.get("layout") and Network(state["layout"])

    def __call__(self, readings: Readings) -> numpy.ndarray:
        """Each unit's probabilities of the four labels."""
        batch, units, texts, vectors = readings
        docs = batch.doc_of_unit
        found = numpy.zeros((batch.size, len(STANCE_LABELS)))
        found[:, self._roles] = softmax(self._role(units))
        if self._thesis:
            scores = self._thesis(units)[:, 0]
            if self._layout:
                share = self._state["layout_weight"] * (
                    batch.doc_sizes[docs] > _SHORT_UNITS
                )
                scores += share * (self._layout(_layout(readings))[:, 0] - scores)
            thesis = _thesis_chances(
                batch, scores, vectors, self._state["restatement_weight"]
            )
            found *= 1 - thesis[:, None]
            found[:, MCL] = thesis
        if self._text:
            shifts = self._text["shifts"].take(batch.doc_sizes > _SHORT_UNITS)
            logits = (texts * self._text["slopes"]).sum(axis=1) + shifts
            argues = sigmoid((_SHARPNESS * logits).clip(-_MAX_LOGIT, _MAX_LOGIT))[docs]
            found *= argues[:, None]
            found[:, NEUT] += 1 - argues
        return found


def _thesis_chances(
    batch: Batch,
    scores: numpy.ndarray,
    vectors: numpy.ndarray | None,
    restatement_weight: float,
) -> numpy.ndarray:
    """Each unit's chance against those ranked above it, and the best's against the next.

    So the best unit is a thesis, and one that is nearly as good restates it.
    """
    docs, places = batch.doc_of_unit, batch.place_of_unit
    # A long text often says its thesis twice. So there a second unit has more leeway,
    # and the likely units vouch for those like them.
    repeats = (batch.doc_sizes[docs] / _SHORT_UNITS - 1).clip(0, 1)
    shares = group_softmax(docs, scores)
    if vectors is not None:
        echo = _ECHO * repeats * profile.echo(batch, shares, vectors)
        shares = group_softmax(docs, scores + echo)
    order = numpy.lexsort((-shares, docs))
    # A table, since one running sum would round by what else is in the batch.
    table = numpy.zeros((len(batch.doc_sizes), batch.doc_sizes.max() + 1))
    table[docs, places] = shares[order]
    rivals = numpy.where(places, table.cumsum(axis=1)[docs, places - 1], table[docs, 1])
    own = shares[order] * (1 + repeats * restatement_weight)
    shares[order] = own / (own + rivals)
    return shares * _SUREST_THESIS
