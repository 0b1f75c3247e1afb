"""The default Chinese model on short LCMC editorial paragraphs, by folds of samples."""

import spacy

from scripts.data import corpora
from scripts.data.written_texts import own_texts
from scripts.evaluate.protocols import (
    Outcome,
    blank_pipeline,
    editorial_folds,
    fit,
    outcomes,
    summarize,
    write_metrics,
)
from spacy_argmine.annotations import PARAGRAPHS


def main() -> None:
    nlp = blank_pipeline("zh", "paragraph_arg_scorer")
    reader = spacy.blank("zh")
    # The further labels are for other categories than B, so they add no test unit.
    lcmc = corpora.lcmc_paragraphs(reader) + corpora.lcmc_paragraphs(reader, extra=True)
    own = [doc for doc in own_texts(reader) if PARAGRAPHS in doc.spans]
    results: list[Outcome] = []
    for number, fold in enumerate(editorial_folds(lcmc)):
        results += outcomes(fit(nlp, fold.train + own), fold.test, number)
    write_metrics("zh_editorials", summarize(results))


if __name__ == "__main__":
    main()
