"""A corpus reader for scores on gold units."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import registry

from .units import gold_spans, make_spans, offsets


def copy_units(example: Example, spans_key: str) -> Example:
    """Give the predicted Doc the gold boundaries, without their labels."""
    if spans_key in example.reference.spans:
        bounds = [offsets(span) for span in gold_spans(example, spans_key)]
        example.predicted.spans[spans_key] = make_spans(example.predicted, bounds)
    return example


@registry.readers("spacy_argmine.GoldUnitsCorpus.v1")
def create_gold_units_reader(
    path: Path | None, spans_key: str
) -> Callable[[Language], Iterable[Example]]:
    if path is None:
        raise ValueError("The corpus has no path. Set --paths.train and --paths.dev.")
    corpus = Corpus(path)

    def read(nlp: Language) -> Iterator[Example]:
        return (copy_units(example, spans_key) for example in corpus(nlp))

    return read
