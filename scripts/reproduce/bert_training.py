"""Training from a shipped config as `spacy train` does, but with no dev set.

The result is what `spacy train` saves as model-last.
"""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.loop import create_train_batches
from spacy.util import load_model_from_config, registry
from thinc.api import Config, fix_random_seed

from scripts.evaluate.protocols import as_examples
from spacy_argmine.training.configs import config_text

CACHE = "training/frozen_layers"


def load_config(name: str, overrides: dict[str, Any] | None = None) -> Config:
    overrides = {"paths.cache": CACHE, **(overrides or {})}
    return Config().from_str(config_text(name), overrides=overrides)


def train(config: Config, docs: Sequence[Doc]) -> Language:
    fix_random_seed(config["system"]["seed"])
    nlp = load_model_from_config(config, auto_fill=True)
    encoder: Any = nlp.get_pipe("transformer")
    examples = as_examples(nlp, docs)
    nlp.initialize(lambda: examples)
    training = nlp.config.interpolate()["training"]
    parts = registry.resolve({key: training[key] for key in ("batcher", "optimizer")})
    optimizer = parts["optimizer"]
    for _, batch in create_train_batches(
        nlp, lambda _: examples, parts["batcher"], training["max_epochs"]
    ):
        nlp.update(batch, drop=training["dropout"], sgd=optimizer)
    encoder.model.swap_params(optimizer.averages or {})
    classifier: Any = nlp.pipeline[-1][1]
    for node in classifier.model.walk():
        for name in node.param_names:
            if (node.id, name) in (optimizer.averages or ()):
                node.set_param(name, optimizer.averages[node.id, name])
    return nlp
