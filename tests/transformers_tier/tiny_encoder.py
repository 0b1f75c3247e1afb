import torch
from transformers import BertConfig, BertModel, BertTokenizer
from transformers_tier.samples import CHINESE, RUSSIAN

from spacy_argmine.text.normalize import NormalText


def save_encoder(folder):
    """A tiny BERT with random weights, which reads at most 64 pieces."""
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
