"""The `paragraph_arg_scorer` component."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model

from ..annotations import PARAGRAPH_LABELS, PARAGRAPHS, store
from ..text.normalize import Bounds
from ..text.segment import paragraphs
from ..text.view import view_of
from .classifier import Prediction, UnitClassifier


class ParagraphScorer(UnitClassifier):
    """Says of each paragraph how likely it is that its author argues in it."""

    allowed_labels = PARAGRAPH_LABELS
    training_config = "zh_paragraph"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        evidence: bool,
        threshold: float | None,
        max_chars: int | None,
        scorer: Callable | None,
    ) -> None:
        if max_chars is not None and max_chars < 1:
            raise ValueError(f"max_chars must be positive or None, not {max_chars}.")
        super().__init__(
            vocab, model, name, spans_key=spans_key, evidence=evidence, scorer=scorer
        )
        self.threshold = threshold
        self.max_chars = max_chars

    def find_units(self, doc: Doc) -> list[Bounds]:
        return paragraphs(view_of(doc), self.max_chars)

    def decide(
        self, probabilities: numpy.ndarray, raw: numpy.ndarray | None
    ) -> numpy.ndarray:
        scores = probabilities[:, 0] if raw is None else raw
        return numpy.where(scores.astype("float64") >= self._threshold(), 0, 1)

    def _threshold(self) -> float:
        if self.threshold is not None:
            return self.threshold
        estimator = self.model.attrs.get("estimator")
        return 0.5 if estimator is None else estimator.state.get("threshold", 0.5)

    def format_scores(self, probabilities: numpy.ndarray) -> list[Any]:
        return probabilities[:, 0].tolist()

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        for doc, result in zip(docs, scores):
            for span, label in zip(result.spans, result.labels):
                span.label_ = label
            store(
                doc,
                self.spans_key,
                PARAGRAPHS,
                result.spans,
                scores=result.scores,
                raw_scores=result.raw_scores,
                evidence=result.evidence,
            )


@Language.factory(
    "paragraph_arg_scorer",
    assigns=[
        "doc.spans",
        "span._.arg_score",
        "span._.arg_raw_score",
        "span._.arg_evidence",
        "doc._.argumentativeness",
    ],
    default_config={
        "model": {"@architectures": "spacy_argmine.ParagraphModel.v1"},
        "spans_key": PARAGRAPHS,
        "evidence": True,
        "threshold": None,
        "max_chars": 200,
        "scorer": {"@scorers": "spacy_argmine.paragraph_scorer.v1"},
    },
    default_score_weights={"arg_macro_f": 1.0, "arg_per_type": None},
)
def make_paragraph_scorer(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    evidence: bool,
    threshold: float | None,
    max_chars: int | None,
    scorer: Callable | None,
) -> ParagraphScorer:
    return ParagraphScorer(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        evidence=evidence,
        threshold=threshold,
        max_chars=max_chars,
        scorer=scorer,
    )
