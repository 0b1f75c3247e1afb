"""What a spaCy user would train without this plugin: textcat and spancat."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

from scripts.data import corpora
from scripts.data.written_texts import own_texts
from scripts.evaluate.protocols import (
    Fold,
    Outcome,
    as_examples,
    attrs_of,
    document_folds,
    editorial_folds,
    key_of,
    pro_against_opp,
    summarize,
    write_metrics,
)
from scripts.reproduce.checkpoints import Checkpoints, fingerprint
from scripts.train import recipes
from spacy_argmine.annotations import ADUS
from spacy_argmine.pipeline.scoring import macro_f

DEV_SHARE = 0.1  # of a fold's training texts; they choose the epoch
DROPOUT = 0.1  # spaCy's default
_UNITS = "units"


class Baseline(NamedTuple):
    folds: Callable[[], list[Fold]]
    factory: str
    config: dict[str, Any]
    epochs: int
    batch_size: int  # documents


def chinese_folds(all_texts: bool = False) -> list[Fold]:
    """With `all_texts`, they also train on the other LCMC labels and our texts."""
    nlp = spacy.blank("zh")
    docs, own = corpora.lcmc_paragraphs(nlp), []
    if all_texts:
        docs += corpora.lcmc_paragraphs(nlp, extra=True)
        own = own_texts(nlp)
    labelled = [doc for doc in docs if doc.spans[key_of(doc)][0].label]
    return [Fold(fold.train + own, fold.test) for fold in editorial_folds(labelled)]


def russian_folds() -> list[Fold]:
    nlp = spacy.blank("ru")
    return document_folds("argmicro", corpora.argmicro(nlp), recipes.microtexts(nlp))


_BOW = {
    "@architectures": "spacy.TextCatBOW.v3",
    "exclusive_classes": True,
    "ngram_size": 2,
    "no_output_layer": False,
}
_SPANCAT = {
    "spans_key": ADUS,
    "suggester": {"@misc": "spacy.preset_spans_suggester.v1", "spans_key": _UNITS},
}
BASELINES = {
    "textcat_bow": Baseline(chinese_folds, "textcat", {"model": _BOW}, 15, 16),
    "spancat": Baseline(russian_folds, "spancat_singlelabel", _SPANCAT, 5, 8),
    "textcat_ensemble": Baseline(chinese_folds, "textcat", {}, 5, 16),
    "textcat_bow_all_texts": Baseline(
        partial(chinese_folds, all_texts=True), "textcat", {"model": _BOW}, 8, 16
    ),
}


def _examples(nlp: Language, docs: Sequence[Doc]) -> list[Example]:
    """A paragraph's label goes into doc.cats; gold units become spancat's candidates."""
    examples = as_examples(nlp, docs)
    for example in examples:
        units = example.reference.spans[key_of(example.reference)]
        if units.name == ADUS:
            example.x.spans[_UNITS] = [Span(example.x, u.start, u.end) for u in units]
        else:
            argues = float(units[0].label_ == "argumentative")
            example.y.cats = {"argumentative": argues, "non_argumentative": 1 - argues}
    return examples


def _predict(pipe: Any, examples: Sequence[Example], fold: int) -> list[Outcome]:
    """The outcomes that are scored: for stance, pro against opp."""
    results = []
    for batch in minibatch(examples, 64):
        scores = pipe.predict([example.x for example in batch])
        rows = iter((scores[1] if isinstance(scores, tuple) else scores).tolist())
        for example in batch:
            attrs = attrs_of(example.y)
            for index, unit in enumerate(example.y.spans[key_of(example.y)]):
                found = dict(zip(pipe.labels, next(rows)))
                label = max(found, key=found.__getitem__)
                at = attrs["doc_id"], attrs.get("paragraph", index)
                results.append(Outcome(fold, *at, unit.label_, label, found))
    return pro_against_opp(results) if "opp" in pipe.labels else results


def run_fold(baseline: Baseline, fold: Fold, number: int) -> dict[str, Any]:
    """Train, go back to the best epoch, and label the test units."""
    fix_random_seed(0)
    nlp = spacy.blank(fold.test[0].lang_, vocab=fold.test[0].vocab)
    pipe: Any = nlp.add_pipe(baseline.factory, config=baseline.config)
    texts = sorted({attrs_of(doc)["doc_id"] for doc in fold.train})
    held_out = set(random.sample(texts, max(1, round(DEV_SHARE * len(texts)))))
    examples = _examples(nlp, fold.train)
    dev = [eg for eg in examples if attrs_of(eg.y)["doc_id"] in held_out]
    train = [eg for eg in examples if attrs_of(eg.y)["doc_id"] not in held_out]
    optimizer = nlp.initialize(lambda: examples)
    best = (-1.0, 0, b"")
    for epoch in range(1, baseline.epochs + 1):
        random.shuffle(train)
        for batch in minibatch(train, baseline.batch_size):
            pipe.update(batch, drop=DROPOUT, sgd=optimizer)
        score = macro_f((o.gold, o.predicted) for o in _predict(pipe, dev, number))
        if score > best[0]:
            best = score, epoch, pipe.model.to_bytes()
    pipe.model.from_bytes(best[2])
    results = _predict(pipe, _examples(nlp, fold.test), number)
    return {"epoch": best[1], "outcomes": [list(outcome) for outcome in results]}


def cross_validate(name: str, steps: Checkpoints) -> dict[str, Any]:
    """The scores, with the epoch that each fold chose."""
    baseline, results, epochs, start = BASELINES[name], [], [], steps.seconds
    for number, fold in enumerate(baseline.folds()):
        data = [
            [[(u.text, u.label_) for u in doc.spans[key_of(doc)]] for doc in part]
            for part in fold
        ]
        inputs = [baseline[1:], fingerprint(data)]
        step = partial(run_fold, baseline, fold, number)
        found = steps.run(f"{name}-{number}", inputs, step)
        results += [Outcome(*row) for row in found["outcomes"]]
        epochs.append(found["epoch"])
    return summarize(results) | {
        "epochs": epochs,
        "max_epochs": baseline.epochs,
        "cpu_seconds": round(steps.seconds - start),
    }


def main() -> None:
    steps = Checkpoints(5 * len(BASELINES))
    for name in BASELINES:
        write_metrics(f"baseline_{name}", cross_validate(name, steps))


if __name__ == "__main__":
    main()
