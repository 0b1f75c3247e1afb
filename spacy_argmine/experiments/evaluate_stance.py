"""Pro against opp on the gold units of the two translated corpora."""

import spacy
from spacy.tokens import Doc

from . import corpora, recipes
from .protocols import (
    Fold,
    Outcome,
    blank_pipeline,
    document_folds,
    fit,
    outcomes,
    pro_against_opp,
    summarize,
    write_metrics,
)


def cross_validate(folds: list[Fold], extra: list[Doc]) -> dict[str, object]:
    nlp = blank_pipeline("ru", "adu_stance_classifier")
    results: list[Outcome] = []
    for number, fold in enumerate(folds):
        results += outcomes(fit(nlp, fold.train + extra), fold.test, number)
    return summarize(pro_against_opp(results))


def main() -> None:
    nlp = spacy.blank("ru")
    test, train = corpora.argmicro(nlp), recipes.microtexts(nlp)
    opinions = recipes.own_opinions(nlp)
    for name in ("argmicro", "argmicro_topics"):
        folds = document_folds(name, test, train)
        write_metrics(f"ru_{name}", cross_validate(folds, opinions))
    write_metrics(
        "ru_argmicro_alone", cross_validate(document_folds("argmicro", test), [])
    )
    essays = document_folds("persessays", corpora.persessays(nlp))
    write_metrics("ru_persessays", cross_validate(essays, []))


if __name__ == "__main__":
    main()
