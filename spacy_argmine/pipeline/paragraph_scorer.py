"""The `paragraph_arg_scorer` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..annotations import PARAGRAPH_LABELS, PARAGRAPHS, store
from ..models.papers.chow import THRESHOLDS, ChowEstimator, build_chow_model, checked
from ..models.papers.chow_words import ratio_table
from ..text.indexed import Units, indexed_text
from ..text.normalize import Bounds
from ..text.segment import paragraphs
from .classifier import Prediction, UnitClassifier
from .words import read_paragraphs, require_words


class ParagraphScorer(UnitClassifier):
    """Says of each paragraph how likely it is that its author argues in it."""

    allowed_labels = PARAGRAPH_LABELS
    training_config = "zh_paragraph"
    task = "paragraphs", PARAGRAPH_LABELS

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
        return paragraphs(indexed_text(doc), self.max_chars)

    def decide(
        self, probabilities: numpy.ndarray, raw: numpy.ndarray | None, sizes: list[int]
    ) -> numpy.ndarray:
        scores = probabilities[:, 0] if raw is None else raw
        return numpy.where(scores.astype("float64") >= self._threshold(), 0, 1)

    def _threshold(self) -> float:
        return 0.5 if self.threshold is None else self.threshold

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


class WordScorer(ParagraphScorer):
    """The paragraph scorer with one of the methods of Chow (2016)."""

    training_config = "zh_word_ratio"

    def __init__(self, nlp: Language, model: Model, name: str, **settings: Any) -> None:
        super().__init__(nlp.vocab, model, name, **settings)
        self._nlp = nlp  # its tokenizer may yet be loaded or replaced
        if self._estimator.method == "keywords":
            if nlp.lang != "zh" and self._estimator.keywords is None:
                raise ValueError(
                    f"The paper's keywords are Chinese. For '{nlp.lang}', give your "
                    "own as `keywords`."
                )
            self.cfg.update(labels=list(PARAGRAPH_LABELS), fitted=True)

    @property
    def _estimator(self) -> ChowEstimator:
        return self.model.attrs["estimator"]

    def _threshold(self) -> float:
        own = self._estimator.own_threshold
        return own if self.threshold is None else self.threshold

    def _require_words(self, X: Sequence[Units]) -> None:
        for units in X:
            require_words(units.doc, self._nlp, self._estimator.method)

    def run_model(self, X: list[Units]) -> tuple[numpy.ndarray, numpy.ndarray | None]:
        self._require_words(X)
        raw = self._estimator.raw_scores(X)
        return self._estimator.squash(raw), raw

    def training_data(
        self, examples: Sequence[Example]
    ) -> tuple[Any, Any, list[str]] | None:
        data = super().training_data(examples)
        if data is not None:
            self._require_words(data[0])
        return data

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        editorials: Any = None,
        reportage: Any = None,
        keep_table: bool = False,
    ) -> None:
        """Fit the table of words, and tune threshold and list size on the gold.

        The table comes from `editorials` and `reportage` (each a path, or texts or
        Docs), or stays as it is with `keep_table`, or else comes from the gold too.
        """
        estimator, corpora = self._estimator, (editorials, reportage)
        table = None
        if any(corpus is not None for corpus in corpora):
            if estimator.method == "keywords":
                raise ValueError('method = "keywords" has no table to fit on corpora.')
            if keep_table or any(corpus is None for corpus in corpora):
                raise ValueError("Give `editorials` and `reportage`, or `keep_table`.")
            words = (read_paragraphs(c, self._nlp, estimator.method) for c in corpora)
            table = checked(ratio_table(*words))
            estimator.set_state({"table": table})
            self.cfg.update(labels=list(PARAGRAPH_LABELS), fitted=True)
        elif keep_table:
            self.require_weights()
            table = estimator.state["table"]
        estimator.given_table = table
        super().initialize(get_examples, nlp=nlp)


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
        "method": "model",
        "model": {"@architectures": "spacy_argmine.ParagraphModel.v1"},
        "spans_key": PARAGRAPHS,
        "evidence": True,
        "threshold": None,
        "max_chars": 200,
        "keywords": None,
        "list_size": None,
        "remove_nouns": False,
        "scorer": {"@scorers": "spacy_argmine.paragraph_scorer.v1"},
    },
    default_score_weights={"arg_macro_f": 1.0, "arg_per_type": None},
)
def make_paragraph_scorer(
    nlp: Language,
    name: str,
    method: str,
    model: Model,
    spans_key: str,
    evidence: bool,
    threshold: float | None,
    max_chars: int | None,
    keywords: list[str] | None,
    list_size: int | None,
    remove_nouns: bool,
    scorer: Callable | None,
) -> ParagraphScorer:
    methods = ("model", *THRESHOLDS)
    if method not in methods:
        raise ValueError(f"Unknown method '{method}'. Use: {', '.join(methods)}.")
    for setting, is_set, users in (
        ("model", model.attrs.get("bundled") != "paragraph", ["model"]),
        ("keywords", keywords is not None, ["keywords"]),
        ("list_size", list_size is not None, ["keywords", "combined"]),
        ("remove_nouns", remove_nouns, ["word_ratio", "combined"]),
    ):
        if is_set and method not in users:
            raise ValueError(
                f'`{setting}` has no effect with method = "{method}". Remove it, or '
                f"set method to {' or '.join(users)}."
            )
    settings: dict[str, Any] = {
        "spans_key": spans_key,
        "evidence": evidence,
        "threshold": threshold,
        "max_chars": max_chars,
        "scorer": scorer,
    }
    if method == "model":
        return ParagraphScorer(nlp.vocab, model, name, **settings)
    model = build_chow_model(method, threshold, keywords, list_size, remove_nouns)
    return WordScorer(nlp, model, name, **settings)
