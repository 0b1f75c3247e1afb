"""The `adu_stance_classifier` component."""

from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations import ADUS, PARAGRAPH_LABELS, STANCE_LABELS, store
from ..models.decoding import decode_stance
from ..own_labels import can_be_label
from ..text.indexed import indexed_text
from ..text.normalize import Bounds
from .classifier import Prediction, UnitClassifier


class StanceClassifier(UnitClassifier):
    """Labels each unit as the thesis, for it, against it or neutral, or as it was taught."""

    allowed_labels = STANCE_LABELS
    training_config = "{lang}_stance"
    task = "stance", STANCE_LABELS

    def can_learn(self, label: str) -> bool:
        return can_be_label(label) and label not in PARAGRAPH_LABELS

    def find_units(self, doc: Doc) -> list[Bounds]:
        return self.language.sentences(indexed_text(doc))

    def decide(
        self, probabilities: numpy.ndarray, raw: numpy.ndarray | None, sizes: list[int]
    ) -> numpy.ndarray:
        return decode_stance(probabilities, self.cfg["labels"], sizes)

    def format_scores(self, probabilities: numpy.ndarray) -> list[Any]:
        # Faster than a comprehension over the array's rows.
        rows = zip(*probabilities.T.tolist())
        return list(map(dict, map(zip, repeat(self.cfg["labels"]), rows)))

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        for doc, result in zip(docs, scores):
            for span, label in zip(result.spans, result.labels):
                span.label_ = label
            store(
                doc,
                self.spans_key,
                ADUS,
                result.spans,
                scores=result.scores,
                evidence=result.evidence,
            )


@Language.factory(
    "adu_stance_classifier",
    assigns=[
        "doc.spans",
        "span._.stance",
        "span._.stance_scores",
        "span._.stance_evidence",
        "doc._.major_claims",
        "doc._.argumentativeness",
    ],
    default_config={
        "model": {"@architectures": "spacy_argmine.StanceModel.v1"},
        "spans_key": ADUS,
        "evidence": True,
        "scorer": {"@scorers": "spacy_argmine.stance_scorer.v1"},
    },
    default_score_weights={"stance_macro_f": 1.0, "stance_per_type": None},
)
def make_stance_classifier(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    evidence: bool,
    scorer: Callable | None,
) -> StanceClassifier:
    return StanceClassifier(
        nlp.vocab, model, name, spans_key=spans_key, evidence=evidence, scorer=scorer
    )
