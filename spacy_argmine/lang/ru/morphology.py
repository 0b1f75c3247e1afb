"""Russian lemmas, parts of speech and word forms, from pymorphy3."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from ...text.indexed import Units
from ...text.morphology import VERB_FORMS, Word, by_tag, verb_forms
from ...text.normalize import normalize

_OPENCORPORA_POS = by_tag(
    noun="NOUN",
    pronoun="NPRO",
    verb="VERB INFN PRTF PRTS GRND",
    adjective="ADJF ADJS COMP",
    adverb="ADVB PRED",
)
_OPENCORPORA_FORMS = dict(
    zip(("past", "pres", "futr", "indc", "impr", "1per", "2per", "3per"), VERB_FORMS)
)


@cache
def russian_analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


def all_forms(word: str) -> list[str]:
    return [form.word for form in russian_analyzer().parse(word)[0].lexeme]


def lexemes(words: Iterable[str]) -> Iterator[list[str]]:
    """The forms of each dictionary word that one of these may be, once."""
    seen = set()
    for word in words:
        first, *others = russian_analyzer().parse(word)
        for parse in first, *(p for p in others if p.score >= 0.05):
            if (key := (parse.normal_form, parse.tag.POS == "NOUN")) not in seen:
                seen.add(key)
                yield [form.word for form in parse.lexeme]


@lru_cache(maxsize=2**16)
def is_known(word: str) -> bool:
    # Looking for ё behind each е is slow, and few words need it.
    known = russian_analyzer().word_is_known
    return known(word, strict=True) or ("е" in word and known(word))


@lru_cache(maxsize=2**14)
def _readings(word: str) -> list[tuple[frozenset[str], float]]:
    return [(p.tag.grammemes, p.score) for p in russian_analyzer().parse(word)]


def tags(word: str) -> frozenset[str]:
    """The OpenCorpora tags of a word's likeliest reading."""
    return _readings(word)[0][0]


def share(word: str, tag: str) -> float:
    """How likely a word of the dictionary is to have a tag; 0 for any other word."""
    readings = _readings(word) if is_known(word) else []
    return sum(score for found, score in readings if tag in found)


def has_predicate(words: list[str]) -> bool:
    return any(tags(word) & {"VERB", "INFN", "ADJS", "PRTS", "PRED"} for word in words)


def pymorphy_words(units: Units) -> list[list[Word]]:
    """Each word's likeliest reading in pymorphy3, whatever its context."""
    indexed = units.indexed

    def word(i: int) -> Word:
        start, end = indexed.char_range(i, i + 1)
        return Word(start, end, indexed.words[i], *_parse(indexed.words[i]))

    return [
        [word(i) for i in range(first, stop) if indexed.words[i][0].isalnum()]
        for first, stop in units.word_ranges()
    ]


@lru_cache(maxsize=100_000)
def _parse(word: str) -> tuple[str, str, tuple[str, ...]]:
    parse = russian_analyzer().parse(word)[0]
    tags = parse.tag.grammemes
    # Words such as этот and свой are pronouns to Mystem and to Universal Dependencies.
    pos = "pronoun" if "Apro" in tags else _OPENCORPORA_POS.get(str(parse.tag.POS), "")
    return normalize(parse.normal_form), pos, verb_forms(pos, tags, _OPENCORPORA_FORMS)
