"""How text is cut. A `|` marks each expected boundary."""

import random

import pytest
import spacy
from core.results import pipeline


def units(nlp, text, key):
    doc = nlp(text)
    return [span.text for span in doc.spans[key]]


def pieces(marked):
    return [piece.strip() for piece in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "Заголовок без точки\n|Первая фраза. |Вторая фраза!",
        "Список:\n|- хлеб\n|- молоко",
        "Цены выросли на 3.5%, т. е. немного. |Так сказал А. П. Ежов.",
    ],
)
def test_sentences(marked):
    nlp = pipeline("ru", "adu_stance_classifier")
    assert units(nlp, marked.replace("|", ""), "adus") == pieces(marked)


def test_text_without_punctuation_is_cut_to_a_bounded_length():
    found = units(
        pipeline("ru", "adu_stance_classifier"), "слово за слово " * 200, "adus"
    )
    assert max(len(unit.split()) for unit in found) <= 80
    assert sum(len(unit.split()) for unit in found) == 600


@pytest.mark.parametrize(
    "marked",
    [
        "Хотя ремонт обойдётся городу дорого, |всё же мост нужно чинить.",
        "Штрафы следует повысить, |потому что нынешние никого не пугают.",
        "В корзине лежали яблоки, груши, сливы и виноград.",
        "Дом, который стоит на углу, давно пустует.",
    ],
)
def test_units_inside_sentences(marked):
    nlp = pipeline("ru", "adu_segmenter")
    assert units(nlp, marked.replace("|", ""), "adus") == pieces(marked)


def test_the_segmenter_keeps_given_units_unless_told():
    for overwrite, expected in [(False, ["Раз"]), (True, ["Раз два.", "Три четыре."])]:
        nlp = pipeline("ru", "adu_segmenter", overwrite=overwrite)
        doc = nlp.make_doc("Раз два. Три четыре.")
        doc.spans["adus"] = [doc[:1]]
        assert units(nlp, doc, "adus") == expected


SENTENCE = "他说：“今年的产量比去年增加了3.5%，这是全村人一起努力的结果。”"


def test_long_paragraphs_are_cut_at_sentence_ends():
    found = units(
        pipeline("zh", "paragraph_arg_scorer"), SENTENCE * 13, "arg_paragraphs"
    )
    assert "".join(found) == SENTENCE * 13
    assert all(50 <= len(piece) <= 200 for piece in found)
    assert all(piece.startswith("他说") and piece.endswith("。”") for piece in found)


def test_paragraphs_without_punctuation_and_whole_paragraphs():
    text = "字" * 450
    found = units(pipeline("zh", "paragraph_arg_scorer"), text, "arg_paragraphs")
    assert list(map(len, found)) == [150, 150, 150]
    whole = pipeline("zh", "paragraph_arg_scorer", max_chars=None)
    assert units(whole, text, "arg_paragraphs") == [text]


def test_the_default_chinese_tokens_are_spacys(zh):
    blank, rng = spacy.blank("zh"), random.Random(0)
    for _ in range(500):
        text = "".join(
            rng.choices("我们a1。😀   \n\r\t\xa0\u3000\x1f", k=rng.randrange(12))
        )
        expected, found = (
            [(t.text, t.whitespace_) for t in nlp.make_doc(text)] for nlp in (blank, zh)
        )
        assert found == expected
