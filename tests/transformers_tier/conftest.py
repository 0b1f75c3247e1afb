import pytest

pytest.importorskip("spacy_transformers")

import spacy
import torch
from spacy.tokens import DocBin
from transformers import BertConfig, BertModel, BertTokenizer
from transformers_tier.samples import CHINESE, RUSSIAN, gold_docs

from spacy_argmine.experiments.trf_training import load_config, train
from spacy_argmine.text.normalize import NormalText


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A tiny BERT with random weights, which reads at most 64 pieces."""
    folder = tmp_path_factory.mktemp("encoder")
    text = " ".join(unit for doc in RUSSIAN + CHINESE for _, unit in doc)
    text = NormalText(text).cased
    letters = sorted(set(text) - {" "})
    words = [word.strip(".,") for word in text.split() if word[0] < "\u3000"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *words]
    pieces = list(dict.fromkeys(pieces + [f"##{letter}" for letter in letters]))
    vocab = {piece: i for i, piece in enumerate(pieces)}
    BertTokenizer(vocab, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    config = BertConfig(
        vocab_size=len(vocab),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def overrides(encoder):
    return {
        "components.transformer.model.name": encoder,
        "components.transformer.model.bfloat16": "never",
        "paths.cache": None,
        "training.max_epochs": 25,
        "training.dropout": 0.0,
        "training.optimizer.learn_rate": 0.01,
    }


@pytest.fixture(scope="session")
def trained(overrides):
    def trained(name, epochs=25, model=(), **encoder_settings):
        settings = overrides | {"training.max_epochs": epochs} | dict(model)
        for key, value in encoder_settings.items():
            settings[f"components.transformer.model.{key}"] = value
        return train(load_config(name, settings), gold_docs(spacy.blank(name[:2])))

    return trained


@pytest.fixture(scope="session")
def ru(trained):
    return trained("ru_stance_ensemble")


@pytest.fixture(scope="session")
def zh(trained):
    return trained("zh_paragraph_trf")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for lang in ("ru", "zh"):
        DocBin(docs=gold_docs(spacy.blank(lang))).to_disk(folder / f"{lang}.spacy")
    return folder
