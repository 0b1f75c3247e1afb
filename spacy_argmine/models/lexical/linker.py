"""The default model of the linker: each unit's target, and the relation's type.

The labels are given, and the two ends' sides decide whether a relation attacks. So
a unit's path to its thesis always has an odd number of attacks exactly if it is opp.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy
from spacy.util import registry
from thinc.api import Model

from ...annotations import ATTACKS, Relation
from ...text.indexed import Units
from .base import LexicalEstimator, new_state
from .correction import Inputs, fit_correction, which_row, yes_or_no
from .features.batch import Batch
from .features.links import (
    Argument,
    Pairs,
    pair_features,
    pair_terms,
    point_features,
    unit_terms,
)
from .linear import UNKNOWN, Head, LinearHeads, LinearTrainer
from .network import Network, fit_ranker, group_softmax, stacked
from .parts import parts_of
from .probes import fit_probes, probe
from .spanning_forest import best_forest

# A unit's candidates take about 50 kB, so a book is linked in sections.
SECTION_UNITS = 3_000
_MIN_RELATIONS_FOR_NETWORK = 150
# The columns of the linear heads after the first, which asks "is this the target?".
_TYPE_COLUMNS = {"und": 1, "add": 2, "exa": 3}
_TARGET_STRENGTH, _TYPE_STRENGTH = 0.6, 1.0
# add and exa are rare, so they are chosen at odds a little below even.
_RARE_TYPE_LOGIT = -0.5


class LinkerEstimator(LexicalEstimator):
    name = "linker"

    def fit(self, X: Sequence[Argument], Y: Sequence[list[Relation]]) -> dict[str, Any]:
        units, labels, indices = _arguing(X)
        batch = Batch(units)
        pairs = Pairs(batch, labels, openers=True)
        types = _gold_types(pairs, indices, Y)
        linked = types != ""
        if not linked.any():
            raise ValueError(
                "The linker found no relation to learn from. It needs relations from "
                "units labelled pro or opp to units labelled mcl, pro or opp."
            )
        asked = numpy.bincount(pairs.sources, linked)[pairs.sources] > 0
        heads = [
            Head(answers, _TYPE_STRENGTH) for answers in _type_answers(pairs, types)
        ]
        heads.insert(0, Head(numpy.where(asked, linked, UNKNOWN), _TARGET_STRENGTH))
        docs = batch.doc_of_unit[pairs.sources]
        trainer = LinearTrainer(pair_terms(pairs), docs, numpy.ones(len(pairs)))
        state = new_state(batch, linear=trainer.fit(heads), network=None)
        if linked.sum() < _MIN_RELATIONS_FOR_NETWORK or linked[asked].all():
            return state
        vectors = self.vectors(batch)
        state["points"], beliefs = _fit_points(pairs, types, vectors)
        columns = pair_features(pairs, trainer.held_out_logits(heads[:1]))
        features = stacked(columns + point_features(pairs, beliefs, vectors))[asked]
        # Each text counts about alike, however many units it has.
        weights = batch.doc_sizes[docs[asked]] ** -0.5
        state["network"] = fit_ranker(
            features,
            pairs.sources[asked],
            linked[asked],
            weights,
            width=24,
            dropout=0.1,
            decay=0.1,
        )
        return state

    def set_state(self, state: dict[str, Any] | None) -> None:
        super().set_state(state)
        if state is not None:
            self._network = state["network"] and Network(state["network"])
            # Small training sets and weights saved by release 0.1 have none.
            self._points = "points" in state and LinearHeads(state["points"]["linear"])

    def _point_beliefs(
        self, batch: Batch, vectors: numpy.ndarray | None
    ) -> numpy.ndarray:
        assert self._points
        logits = self._points.logits(unit_terms(batch), batch.size)
        if vectors is None:
            return logits
        return numpy.hstack([logits, probe(self.state["points"]["probes"], vectors)])

    def _scores(
        self, batch: Batch, labels: list[str]
    ) -> tuple[Pairs, numpy.ndarray, numpy.ndarray]:
        """The candidates, how likely each is, and the odds of und, add and exa."""
        pairs = Pairs(batch, labels, openers=not self.is_from_release_0_1)
        logits = self._heads.logits(pair_terms(pairs), len(pairs))
        scores = logits[:, 0]
        if self._network:
            features = pair_features(pairs, logits[:, :1])
            if self._points:
                vectors = self.vectors(batch)
                beliefs = self._point_beliefs(batch, vectors)
                features += point_features(pairs, beliefs, vectors)
                # Its own words tell an example about as well as the cues of the pair.
                example = beliefs[pairs.sources, 1]
                logits[:, _TYPE_COLUMNS["exa"]] = (
                    logits[:, _TYPE_COLUMNS["exa"]] + example
                ) / 2
            scores = self._network.of_columns(features)[:, 0].astype("float64")
        scores = self.corrected(
            scores[:, None], partial(_target_inputs, pairs), "target"
        )
        kinds = logits[:, 1:] - [0, _RARE_TYPE_LOGIT, _RARE_TYPE_LOGIT]
        kinds = self.corrected(kinds, partial(_type_inputs, pairs), "type")
        return pairs, scores[:, 0], kinds

    def fit_corrections(
        self, X: Sequence[Argument], Y: Sequence[list[Relation]]
    ) -> list[dict[str, Any] | None]:
        if not _has_premises(X):
            return []
        units, labels, indices = _arguing(X)
        pairs, scores, kinds = self._scores(self.read(units), labels)
        types, docs = _gold_types(pairs, indices, Y), pairs.batch.doc_of_unit
        if not (types != "").any():
            return []
        answers = numpy.column_stack(_type_answers(pairs, types))
        asked = {
            "target": (
                which_row(scores[:, None], pairs.sources, types != ""),
                _target_inputs(pairs, scores[:, None]),
            ),
            "type": (yes_or_no(kinds, answers), _type_inputs(pairs, kinds)),
        }
        return [
            state | {"kind": kind}
            for kind, (question, inputs) in asked.items()
            if (state := fit_correction(question, inputs, docs[pairs.sources]))
        ]

    def predict(self, X: Sequence[Argument]) -> list[list[Relation]]:
        relations: list[list[Relation]] = [[] for _ in X]
        sections = [(i, rows) for i, x in enumerate(X) for rows in _sections(x.labels)]
        units = [
            Units(X[i].units.doc, [X[i].units.bounds[row] for row in rows])
            for i, rows in sections
        ]
        for part in parts_of(units) if units else ():
            labels = [X[i].labels[row] for i, rows in sections[part] for row in rows]
            indices = numpy.concatenate([rows for _, rows in sections[part]])
            found = self._link(units[part], labels, indices)
            for (i, _), links in zip(sections[part], found):
                relations[i] += links
        return relations

    def _link(
        self, units: list[Units], labels: list[str], indices: numpy.ndarray
    ) -> list[list[Relation]]:
        relations: list[list[Relation]] = [[] for _ in units]
        pairs, scores, logits = self._scores(self.read(units), labels)
        shares = group_softmax(pairs.sources, scores)
        rows = best_forest(pairs.sources, pairs.targets, scores)
        for doc, source, target, type_, score in zip(
            pairs.batch.doc_of_unit[pairs.sources[rows]].tolist(),
            indices[pairs.sources[rows]].tolist(),
            indices[pairs.targets[rows]].tolist(),
            _types(pairs, rows, logits[rows]),
            shares[rows].astype("float32").tolist(),
        ):
            relations[doc].append(
                {"source": source, "target": target, "type": type_, "score": score}
            )
        return relations


def _sections(labels: list[str]) -> Iterator[list[int]]:
    """Runs of the units that argue, each with the nearest thesis on either side."""
    arguing = [row for row, label in enumerate(labels) if label != "neut"]
    theses = [row for row in arguing if labels[row] == "mcl"]
    for first in range(0, len(arguing), SECTION_UNITS):
        rows = arguing[first : first + SECTION_UNITS]
        if any(labels[row] != "mcl" for row in rows):
            before, after = bisect_left(theses, rows[0]), bisect_right(theses, rows[-1])
            yield [
                *theses[max(0, before - 1) : before],
                *rows,
                *theses[after : after + 1],
            ]


def _has_premises(X: Sequence[Argument]) -> bool:
    return any(label in ("pro", "opp") for argument in X for label in argument.labels)


def _type_answers(pairs: Pairs, types: numpy.ndarray) -> list[numpy.ndarray]:
    """Whether a relation is und, add and exa, where it could be."""
    linked = types != ""
    on_premise = linked & ~pairs.thesis[pairs.targets]
    return [
        numpy.where(where, types == name, UNKNOWN)
        for name, where in [
            ("und", on_premise & numpy.isin(types, ATTACKS)),
            ("add", on_premise & ~pairs.attacks),
            ("exa", linked & ~pairs.attacks & (types != "add")),
        ]
    ]


def _target_inputs(pairs: Pairs, scores: numpy.ndarray) -> Inputs:
    return Inputs(
        pair_terms(pairs), [(scores, 1.0), (stacked(pair_features(pairs, scores)), 1.5)]
    )


def _type_inputs(pairs: Pairs, logits: numpy.ndarray) -> Inputs:
    return Inputs(pair_terms(pairs), [(logits, 1.0)])


def _fit_points(
    pairs: Pairs, types: numpy.ndarray, vectors: numpy.ndarray | None
) -> tuple[dict[str, Any], numpy.ndarray]:
    """Heads that ask of a unit: is it a main point, and is it an example?"""
    batch = pairs.batch

    def has(relations: numpy.ndarray) -> numpy.ndarray:
        return numpy.bincount(pairs.sources, relations, batch.size) > 0

    answers = (types == "sup") & pairs.thesis[pairs.targets], types == "exa"
    heads = [
        Head(numpy.where(has(types != ""), has(yes), UNKNOWN), _TYPE_STRENGTH)
        for yes in answers
    ]
    weights = numpy.ones(batch.size)
    trainer = LinearTrainer(unit_terms(batch), batch.doc_of_unit, weights)
    state, beliefs = {"linear": trainer.fit(heads)}, trainer.held_out_logits(heads)
    if vectors is not None:
        state["probes"], probed = fit_probes(vectors, heads, trainer.folds, weights)
        beliefs = numpy.hstack([beliefs, probed])
    return state, beliefs


def _arguing(X: Sequence[Argument]) -> tuple[list[Units], list[str], numpy.ndarray]:
    """The documents without their neut units; the others' labels and old indices."""
    units, labels, indices = [], [], []
    for (doc, bounds), doc_labels in X:
        kept = [i for i, label in enumerate(doc_labels) if label != "neut"]
        units.append(Units(doc, [bounds[i] for i in kept]))
        labels += [doc_labels[i] for i in kept]
        indices += kept
    return units, labels, numpy.array(indices, dtype="int64")


def _gold_types(
    pairs: Pairs, indices: numpy.ndarray, Y: Sequence[list[Relation]]
) -> numpy.ndarray:
    """Each candidate's type; empty where it is no gold relation."""
    gold = {
        (doc, relation["source"], relation["target"]): relation["type"]
        for doc, relations in enumerate(Y)
        for relation in relations
    }
    keys = (
        pairs.batch.doc_of_unit[pairs.sources],
        indices[pairs.sources],
        indices[pairs.targets],
    )
    return numpy.array(
        [gold.get(key, "") for key in zip(*(k.tolist() for k in keys))], "U3"
    )


def _types(pairs: Pairs, rows: numpy.ndarray, logits: numpy.ndarray) -> list[str]:
    attacks, on_premise = pairs.attacks[rows], ~pairs.thesis[pairs.targets[rows]]
    und, add, exa = logits.T
    joins = numpy.zeros(pairs.batch.size, dtype=bool)
    joins[pairs.sources[rows]] = ~attacks & on_premise & (add > 0)
    # A unit that joins a relation has none of its own to be joined or undercut.
    has_relation = on_premise & ~joins[pairs.targets[rows]]
    return numpy.select(
        [
            attacks & has_relation & (und > 0),
            attacks,
            joins[pairs.sources[rows]] & has_relation,
            exa > 0,
        ],
        list(numpy.array(["und", "reb", "add", "exa"])),
        "sup",
    ).tolist()


@registry.architectures("spacy_argmine.LinkerModel.v1")
def build_linker_model(embed: Model | None = None) -> Model:
    return LinkerEstimator(embed).as_model()
