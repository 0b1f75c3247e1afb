"""The complete default pipelines."""

import spacy
from spacy.language import Language

from ..about import __version__

COMPONENTS = {
    "ru": (
        "discourse_marker_matcher",
        "adu_segmenter",
        "adu_stance_classifier",
        "argument_linker",
    ),
    "zh": ("discourse_marker_matcher", "paragraph_arg_scorer"),
}
_CLASSIFIERS = ("adu_stance_classifier", "paragraph_arg_scorer")
_SOURCES = {
    "ru": (
        ("ArgMicro, in Russian", "Peldszus & Stede 2015; Skeppstedt et al. 2018; Fishcheva & Kotelnikov 2019", "CC BY-NC-SA 4.0"),
        ("Ru-RSTreebank, with model-labelled stance", "Pisarevskaya et al. 2017", "CC BY-NC-SA 4.0"),
    ),
    "zh": (
        ("LCMC, with model-labelled paragraphs", "McEnery & Xiao 2004", "CC BY-NC-SA 3.0"),
    ),
}  # fmt: skip
_OWN_SOURCE = ("Model-written, model-labelled text", "spacy_argmine", "MIT")


def blank(lang: str) -> Language:
    """A default pipeline before it has components."""
    tokenizer = {"@tokenizers": "spacy_argmine.CharacterTokenizer.v1"}
    return spacy.blank(
        lang, config={"nlp": {"tokenizer": tokenizer}} if lang == "zh" else {}
    )


def load(lang: str, evidence: bool = True) -> Language:
    """The complete pipeline for "ru" or "zh", with the bundled weights.

    With `evidence=False` the `*_evidence` extensions are empty, which is faster.
    """
    if lang not in COMPONENTS:
        raise ValueError(
            f"There is no default pipeline for {lang!r}, only for 'ru' and 'zh'. "
            "For another language, train your own with `spacy train`."
        )
    nlp = blank(lang)
    for name in COMPONENTS[lang]:
        nlp.add_pipe(
            name, config={"evidence": evidence} if name in _CLASSIFIERS else {}
        )
    nlp.meta.update(
        name="argmine_sm",
        version=__version__,
        description="Argument mining. The weights are for non-commercial use only.",
        license="CC BY-NC-SA 4.0",
        sources=[
            dict(zip(("name", "author", "license"), source))
            for source in (*_SOURCES[lang], _OWN_SOURCE)
        ],
        # Without this, `spacy package` caps the plugin at its next minor version.
        requirements=[f"spacy-argmine>={__version__}"],
    )
    return nlp
