"""Saves the default pipelines, with the bundled weights, for `spacy package`."""

from pathlib import Path

from spacy_argmine.lang import default_languages
from spacy_argmine.pipeline.defaults import GRADES, load

TRAINING = Path("training")


def main() -> None:
    TRAINING.mkdir(exist_ok=True)
    for lang in default_languages():
        for grade in GRADES:
            nlp = load(lang, optimize=grade)
            nlp.to_disk(TRAINING / f"{lang}_{nlp.meta['name']}")


if __name__ == "__main__":
    main()
