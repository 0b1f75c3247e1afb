"""What the paragraph scorer and the stance classifier share."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise, starmap
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate, to_numpy

from ..annotations import Evidence
from ..models.estimator import CONTEXT, Gold
from ..text.indexed import Units, indexed_texts
from ..text.normalize import Bounds
from .base import ArgminePipe
from .deferred_evidence import deferred_evidence
from .units import as_units, given_spans, gold_spans, make_spans


class Prediction(NamedTuple):
    """One document's results; item i of each field belongs to `spans[i]`."""

    spans: list[Span]
    labels: list[str]
    scores: list[Any]
    evidence: list[list[Evidence]]
    raw_scores: list[float | None]


class UnitClassifier(ArgminePipe):
    """Gives each unit of a document one label."""

    allowed_labels: tuple[str, ...]

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        evidence: bool,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, spans_key=spans_key, scorer=scorer)
        self.evidence = evidence

    def find_units(self, doc: Doc) -> list[Bounds]:
        """The units of a document that has none under the key."""
        raise NotImplementedError

    def decide(
        self, probabilities: numpy.ndarray, raw: numpy.ndarray | None, sizes: list[int]
    ) -> numpy.ndarray:
        """The column chosen for each unit, in documents of so many units."""
        raise NotImplementedError

    def format_scores(self, probabilities: numpy.ndarray) -> list[Any]:
        raise NotImplementedError

    def run_model(self, X: list[Units]) -> tuple[numpy.ndarray, numpy.ndarray | None]:
        """Probabilities, and raw scores if the model has any."""
        return to_numpy(self.model.predict(X)), None

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        self.require_weights()
        docs = list(docs)
        key = self.spans_key
        indexed_texts(docs)
        groups = [
            given_spans(doc, key)
            if key in doc.spans
            else make_spans(doc, self.find_units(doc))
            for doc in docs
        ]
        if not any(groups):
            return [Prediction([], [], [], [], []) for _ in docs]
        bounds = [[(s.start_char, s.end_char) for s in spans] for spans in groups]
        X = [Units(doc, sorted(offsets)) for doc, offsets in zip(docs, bounds)]
        probabilities, raw = self.run_model(X)
        sizes = list(map(len, groups))
        parts = list(starmap(slice, pairwise([0, *accumulate(sizes)])))
        chosen = self.decide(probabilities, raw, sizes)
        labels = [self.cfg["labels"][column] for column in chosen.tolist()]
        scores = self.format_scores(probabilities)
        raw_scores = [None] * len(chosen) if raw is None else raw.tolist()
        predictions = []
        for spans, offsets, units, part, evidence in zip(
            groups, bounds, X, parts, self._explain(X, chosen, parts)
        ):
            values: Any = labels[part], scores[part], evidence, raw_scores[part]
            if offsets != units.bounds:
                ranks = [bisect_left(units.bounds, pair) for pair in offsets]
                values = [[column[rank] for rank in ranks] for column in values]
            predictions.append(Prediction(spans, *values))
        return predictions

    def _explain(
        self, X: list[Units], chosen: numpy.ndarray, parts: list[slice]
    ) -> list[list[list[Evidence]]]:
        """For each document, the evidence of each unit."""
        explain = self.model.attrs.get("explain") if self.evidence else None
        estimator: Any = self.model.attrs.get("estimator")
        if explain is None:
            return [[[] for _ in units.bounds] for units in X]
        if hasattr(estimator, "frozen"):
            return deferred_evidence(estimator.frozen().explain, X, chosen.tolist())
        rows = explain(self.model, X, chosen)
        return [rows[part] for part in parts]

    def check_labels(self, labels: Sequence[str]) -> None:
        if len(labels) == 1:
            raise ValueError(
                f"'{self.name}' needs examples of at least two labels, but all under "
                f"doc.spans['{self.spans_key}'] are '{labels[0]}'."
            )

    def can_learn(self, label: str) -> bool:
        return label in self.allowed_labels

    def training_data(
        self, examples: Sequence[Example]
    ) -> tuple[Any, Any, list[str]] | None:
        X, names = self._gold_units(examples)
        labels = [label for label in self.allowed_labels if label in names]
        labels += sorted(set(names) - {"", *labels})
        if not labels:
            return None
        groups = [eg.reference.spans.get(self.spans_key) for eg in examples]
        weights = numpy.array(
            [g.attrs.get("weight", 1.0) if g else 1.0 for g in groups]
        )
        gold = Gold(
            tuple(labels), _classes(names, labels), self._text_groups(examples), weights
        )
        return X, gold, labels

    def _gold_units(self, examples: Sequence[Example]) -> tuple[list[Units], list[str]]:
        groups = [gold_spans(example, self.spans_key) for example in examples]
        names = [span.label_ for spans in groups for span in spans]
        unknown = {name for name in set(names) if name and not self.can_learn(name)}
        if unknown:
            raise ValueError(
                f"'{self.name}' can't learn the labels {sorted(unknown)}. It knows "
                f"{list(self.allowed_labels)}, and an empty label for context. Rename "
                "yours, for example with `spacy-argmine convert --label-map OLD=NEW`."
            )
        # Earlier components don't run before initialize, so tags come from the gold.
        gold_tags = self.model.attrs.get("reads_tags")
        docs = [
            eg.y if gold_tags and not eg.x.has_annotation("POS") else eg.x
            for eg in examples
        ]
        return [as_units(doc, spans) for doc, spans in zip(docs, groups)], names

    def _text_groups(self, examples: Sequence[Example]) -> numpy.ndarray:
        """Number the texts, so that inner folds keep translations of one together."""
        numbers: dict[Any, int] = {}
        groups = []
        for position, example in enumerate(examples):
            spans = example.reference.spans.get(self.spans_key)
            name = position if spans is None else spans.attrs.get("doc_id", position)
            groups.append(numbers.setdefault(name, len(numbers)))
        return numpy.array(groups)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        if self.model.attrs.get("fit_once"):
            return super().update(examples, losses=losses)
        validate_examples(examples, f"{type(self).__name__}.update")
        if not self.cfg["fitted"]:
            raise self._untrainable(examples)
        losses = {} if losses is None else losses
        set_dropout_rate(self.model, drop)
        # A listener must get the very Docs that the component before it got.
        X = [as_units(eg.x, gold_spans(eg, self.spans_key)) for eg in examples]
        scores, backprop = self.model.begin_update(X)
        loss, d_scores = self.get_loss(examples, scores)
        backprop(d_scores)
        if sgd is not None and sgd is not False:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        """Cross-entropy, and its gradient with respect to the logits."""
        names = self._gold_units(list(examples))[1]
        classes = _classes(names, self.cfg["labels"])
        rows = numpy.flatnonzero(classes != CONTEXT)
        probabilities = to_numpy(scores)
        gradient = numpy.zeros_like(probabilities)
        gradient[rows] = probabilities[rows]
        gradient[rows, classes[rows]] -= 1
        weights = numpy.asarray(self.model.attrs.get("class_weights", 1.0))
        weights = numpy.broadcast_to(weights, scores.shape[1])[classes[rows]]
        gradient[rows] *= weights[:, None] / max(1, len(rows))
        errors = -numpy.log(probabilities[rows, classes[rows]] + 1e-12) * weights
        return float(errors.sum() / max(1, len(rows))), self.model.ops.asarray(gradient)


def _classes(names: Sequence[str], labels: Sequence[str]) -> numpy.ndarray:
    unseen = set(names) - {"", *labels}
    if unseen:
        raise ValueError(
            f"The model was initialised without the labels {sorted(unseen)}. "
            "Call nlp.initialize with examples of every label."
        )
    return numpy.array(
        [labels.index(n) if n else CONTEXT for n in names], dtype="int64"
    )
