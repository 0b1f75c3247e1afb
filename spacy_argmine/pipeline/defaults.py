"""The complete default pipelines."""

from collections.abc import Mapping
from typing import Any

import spacy
from spacy.language import Language

from ..about import __version__
from ..errors import import_extra
from ..lang import default_languages, get_profile
from ..models.neural.encoder import encoder_folder
from ..models.neural.topics import download_topic_models
from .language_model import llm_configs, llm_meta

GRADES = ("efficiency", "accuracy")
_CLASSIFIERS = ("adu_stance_classifier", "paragraph_arg_scorer")
_ENCODED = (*_CLASSIFIERS, "argument_linker")


def blank(lang: str) -> Language:
    """A default pipeline before it has components."""
    name = get_profile(lang).tokenizer
    config = {"nlp": {"tokenizer": {"@tokenizers": name}}} if name else {}
    return spacy.blank(lang, config=config)


def check_default_language(lang: str) -> None:
    if lang not in (known := default_languages()):
        raise ValueError(
            f"There is no default pipeline for {lang!r}, only for "
            f"{' and '.join(map(repr, known))}. For another language, train a model "
            "of your own with `spacy train`."
        )


def prepare(optimize: str, topics: bool = False) -> None:
    """Check a grade's name, and download what it and topics need."""
    if optimize not in GRADES:
        raise ValueError(
            f"optimize must be {' or '.join(map(repr, GRADES))}, not {optimize!r}."
        )
    if topics:
        download_topic_models()
    if optimize == "accuracy":
        import_extra("transformers", "transformers")
        encoder_folder()


def _config(component: str, evidence: bool, optimize: str) -> dict[str, Any]:
    config: dict[str, Any] = {"evidence": evidence} if component in _CLASSIFIERS else {}
    if optimize == "accuracy" and component in _ENCODED:
        defaults: Any = Language.get_factory_meta(component).default_config
        embed = {"@architectures": "spacy_argmine.FrozenEncoder.v1"}
        config["model"] = {**defaults["model"], "embed": embed}
    return config


def load(
    lang: str,
    evidence: bool = True,
    *,
    optimize: str = "efficiency",
    topics: Mapping[str, str] | None = None,
    llm: Mapping[str, Any] | None = None,
) -> Language:
    """The complete pipeline for "ru" or "zh", with the bundled weights.

    With `evidence=False` the `*_evidence` extensions are empty, so Docs save faster.
    `topics`, claims by their names, adds `topic_stance_classifier`.
    `optimize="accuracy"` adds a pretrained encoder, which is downloaded on first use.
    `llm`, with a `url` and a `model`, has that language model give the labels.
    """
    check_default_language(lang)
    if llm is not None and optimize != GRADES[0]:
        raise ValueError("Give either llm or optimize: each chooses the models.")
    prepare(optimize, topics is not None and llm is None)
    language = get_profile(lang)
    nlp = blank(lang)
    names = language.components + ("topic_stance_classifier",) * (topics is not None)
    configs = {name: _config(name, evidence, optimize) for name in names}
    for name, config in (configs if llm is None else llm_configs(names, llm)).items():
        nlp.add_pipe(name, config=config)
    if topics is not None:
        # Not through the config, whose syntax can't hold every name and claim.
        classifier: Any = nlp.get_pipe("topic_stance_classifier")
        classifier.topics = topics
    accurate = optimize == "accuracy"
    extra = "[transformers]" if accurate else ""
    weights = language.weights_meta()
    nlp.meta.update(
        # Other weights get another name, so results say which ones made them.
        name=f"argmine_{'trf' if accurate else 'sm'}{weights.pop('name_suffix', '')}",
        version=__version__,
        description="Argument mining",
        **weights,
        # Without this, `spacy package` caps the plugin at its next minor version.
        requirements=[f"spacy-argmine{extra}>={__version__}"],
    )
    if llm is not None:
        nlp.meta.update(llm_meta(llm, nlp.meta.get("sources", [])))
    elif topics is not None:
        add_topic_meta(nlp)
    return nlp


def add_topic_meta(nlp: Language) -> None:
    """What a pipeline needs, and whom it credits, once it has the weights of topics."""
    meta, weights = nlp.meta, get_profile("xx").weights_meta()
    others = [r for r in meta.get("requirements", ()) if "spacy-argmine" not in r]
    meta["requirements"] = [*others, f"spacy-argmine[transformers]>={__version__}"]
    meta["license"] = meta.get("license") or weights["license"]
    sources = meta.get("sources") or []
    meta["sources"] = sources + [s for s in weights["sources"] if s not in sources]
