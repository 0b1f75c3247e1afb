import pickle
import random

import pytest
import spacy
from core.results import TEXTS

import spacy_argmine


def tokens(nlp, text):
    return [(token.text, token.whitespace_) for token in nlp.make_doc(text)]


def test_ordinary_tokens_are_spacys(ru):
    link = "https://example.org/" + "a-b/" * 40
    for text in [*TEXTS["ru"], f"А.С. Пушкин, т.е. «поэт» (3,5%) :) см. {link} и т.д."]:
        assert tokens(ru, text) == tokens(spacy.blank("ru"), text)


@pytest.mark.parametrize("run", ["!", "!?", ")", "😀", ".,:«", "а!"])
def test_a_long_run_of_marks(ru, run):
    # spaCy's own tokenizer would take minutes here.
    text = f"Однако{run * 30_000}  Мост нужен."
    doc = ru(text)
    assert doc.text == text
    assert [token.text for token in doc[-3:]] == ["Мост", "нужен", "."]


def test_the_text_is_kept(ru):
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(rng.choices(["!" * 60, "я" * 60, *" \n\xa0_-😀"], k=8))
        assert ru.make_doc(text).text == text


def test_a_saved_tokenizer(ru, tmp_path):
    ru.to_disk(tmp_path)
    text = "Хватит!Дышать нечем" + "!" * 200
    expected = ["Хватит", "!", "Дышать", "нечем", "!" * 200]
    for nlp in (spacy.load(tmp_path), pickle.loads(pickle.dumps(ru))):
        assert [token.text for token in nlp.make_doc(text)] == expected


def test_endings_and_units_are_spacys(ru):
    blank, rng = spacy.blank("ru"), random.Random(0)
    pieces = ["5", "км", "кг", "мб", "лет", "сбор", "т", "-", "/", "$", "%", "’s", "°", " ", ". "]  # fmt: skip
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=8))
        assert tokens(ru, text) == tokens(blank, text)


def test_chinese_tokens_are_spacys(zh):
    blank, rng = spacy.blank("zh"), random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices("桥。X1😀  \n\u3000", k=rng.randrange(9)))
        assert tokens(zh, text) == tokens(blank, text)


def test_a_character_first_met_in_a_memory_zone(zh):
    with zh.memory_zone():
        assert zh.make_doc("鼗鼙").text == "鼗鼙"
    assert "鼗" not in zh.vocab.strings
    assert [token.text for token in zh.make_doc("桥鼗鼙")] == ["桥", "鼗", "鼙"]


def test_a_chinese_tokenizer_follows_its_vocabulary():
    tokenizer = spacy_argmine.load("zh").tokenizer
    tokenizer("大桥")
    tokenizer.vocab = spacy.blank("zh").vocab
    doc = tokenizer("大桥 要修")
    assert doc.vocab is tokenizer.vocab
    assert [token.text for token in doc] == list("大桥要修")
