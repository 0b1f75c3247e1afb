"""The `adu_segmenter` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..annotations import ADUS
from ..text.indexed import Units, indexed_text, indexed_texts
from ..text.normalize import Bounds
from .base import ArgminePipe
from .units import given_spans, gold_spans, make_spans, offsets


class Segmenter(ArgminePipe):
    """Cuts a text into sentences, and these into argumentative units."""

    training_config = "{lang}_graph"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        overwrite: bool,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, spans_key=spans_key, scorer=scorer)
        self.overwrite = overwrite

    def _sentences(self, doc: Doc) -> Units:
        return Units(doc, self.language.sentences(indexed_text(doc)))

    def predict(self, docs: Iterable[Doc]) -> list[list[Bounds] | None]:
        """Each document's units; None where it keeps those that it has."""
        self.require_weights()
        docs = list(docs)
        indexed_texts(docs)
        todo = [self.overwrite or self.spans_key not in doc.spans for doc in docs]
        X = [self._sentences(doc) for doc, cut in zip(docs, todo) if cut]
        units = iter(self.model.predict(X))
        return [next(units) if cut else None for cut in todo]

    def set_annotations(
        self, docs: Iterable[Doc], scores: list[list[Bounds] | None]
    ) -> None:
        for doc, bounds in zip(docs, scores):
            if bounds is None:
                given_spans(doc, self.spans_key)
            else:
                doc.spans[self.spans_key] = make_spans(doc, bounds)

    def training_data(
        self, examples: Sequence[Example]
    ) -> tuple[Any, Any, list[str]] | None:
        X, Y = [], []
        for example in examples:
            spans = gold_spans(example, self.spans_key)
            if spans and example.reference.spans[self.spans_key].attrs.get(
                "segmented", True
            ):
                X.append(self._sentences(example.predicted))
                Y.append([(*offsets(span), span.label_) for span in spans])
        return (X, Y, []) if X else None


@Language.factory(
    "adu_segmenter",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_argmine.SegmenterModel.v1"},
        "spans_key": ADUS,
        "overwrite": False,
        "scorer": {"@scorers": "spacy_argmine.segmenter_scorer.v1"},
    },
    default_score_weights={"adus_f": 1.0, "adus_p": None, "adus_r": None},
)
def make_segmenter(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    overwrite: bool,
    scorer: Callable | None,
) -> Segmenter:
    return Segmenter(
        nlp.vocab, model, name, spans_key=spans_key, overwrite=overwrite, scorer=scorer
    )
