"""The two models of an ensemble config, trained apart and combined afterwards.

They learn apart in the config too, so the result is the same. Each model's
probabilities are saved by fold, and a change to one doesn't train the other again.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from ..models.decoding import decode_stance
from ..models.ensemble import combine
from .checkpoints import Checkpoints, fingerprint
from .protocols import Fold, Outcome, annotate, attrs_of, blank_pipeline, fit, key_of
from .trf_training import train

SAVED = Path("training/transformers")
_FAST_CODE = ("text/*.py", "features/*.py", "models/*.py", "data/lexicons/*.txt")


class Scores(NamedTuple):
    """A row of probabilities for each unit of some documents, scored or not."""

    labels: list[str]
    rows: numpy.ndarray


def ensemble_settings(config: Config) -> dict[str, Any]:
    return config["components"][config["nlp"]["pipeline"][-1]]["model"]


def member_config(config: Config, member: str) -> Config:
    """The config with only its "transformer" or its "fast" model."""
    alone = config.copy()
    name = config["nlp"]["pipeline"][-1]
    alone["components"][name]["model"] = ensemble_settings(config)[member]
    return alone


def train_fast(config: Config, docs: Sequence[Doc]) -> Language:
    name = config["nlp"]["pipeline"][-1]
    nlp = blank_pipeline(config["nlp"]["lang"])
    nlp.add_pipe(name, config={"model": ensemble_settings(config)["fast"]})
    return fit(nlp, docs)


def describe(docs: Sequence[Doc]) -> str:
    """A fingerprint of the texts and their labelled units."""
    return fingerprint(
        [
            [doc.text, [(s.start, s.end, s.label_) for s in doc.spans[key_of(doc)]]]
            for doc in docs
        ]
    )


def read_scores(nlp: Language, docs: Sequence[Doc]) -> tuple[list[str], list[Any]]:
    """The labels, and the probabilities that `nlp` gives to the gold units."""
    classifier: Any = nlp.pipeline[-1][1]
    spans = [s for eg in annotate(nlp, docs) for s in eg.x.spans[key_of(eg.y)]]
    return list(classifier.labels), [
        list(span._.stance_scores.values())
        if span._.stance_scores
        else [span._.arg_score, 1 - span._.arg_score]
        for span in spans
    ]


def transformer_scores(
    steps: Checkpoints, name: str, config: Config, fold: Fold
) -> Scores:
    """`config` has a transformer alone."""
    labels, rows = steps.run(
        name,
        [config.to_str(), *map(describe, fold)],
        lambda: read_scores(train(config, fold.train), fold.test),
    )
    return Scores(labels, numpy.array(rows))


def fast_scores(steps: Checkpoints, name: str, config: Config, fold: Fold) -> Scores:
    # The fast models have their settings in their code.
    package = Path(__file__).parents[1]
    files = sorted(path for pattern in _FAST_CODE for path in package.glob(pattern))
    code = [path.read_text(encoding="utf-8") for path in files]
    labels, rows = steps.run(
        name,
        [ensemble_settings(config)["fast"], code, *map(describe, fold)],
        lambda: read_scores(train_fast(config, fold.train), fold.test),
    )
    return Scores(labels, numpy.array(rows))


def combined(slow: Scores, fast: Scores, rule: str, weight: float) -> Scores:
    return Scores(slow.labels, combine(slow.rows, fast.rows, slow.labels, rule, weight))


def as_outcomes(scores: Scores, docs: Sequence[Doc], fold: int) -> list[Outcome]:
    """What `protocols.outcomes` gives for a component with these probabilities."""
    ends = numpy.cumsum([len(doc.spans[key_of(doc)]) for doc in docs])
    results = []
    for doc, rows in zip(docs, numpy.split(scores.rows, ends[:-1]), strict=True):
        attrs, chosen = attrs_of(doc), decode_stance(rows, scores.labels)
        for index, span in enumerate(doc.spans[key_of(doc)]):
            if span.label_:
                place = fold, attrs["doc_id"], attrs.get("paragraph", index)
                found = dict(zip(scores.labels, rows[index].tolist()))
                label = scores.labels[chosen[index]]
                results.append(Outcome(*place, span.label_, label, found))
    return results
