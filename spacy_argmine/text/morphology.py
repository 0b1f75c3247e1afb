"""Lemmas, parts of speech and verb forms, from interchangeable back ends."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Protocol

from spacy.tokens import Token

from .lexicon import russian_analyzer
from .normalize import normalize
from .view import Units

VERB_FORMS = (
    *("past", "present", "future"),
    *("indicative", "imperative"),
    *("person1", "person2", "person3"),
)


class Word(NamedTuple):
    start: int  # the user's offsets
    end: int
    text: str  # `text` and `lemma` are normalised
    lemma: str
    pos: str  # noun, pronoun, verb, adjective, adverb, or empty for any other
    forms: tuple[str, ...]  # of VERB_FORMS; only verbs have them


class Morphology(Protocol):
    def __call__(self, units: Units) -> list[list[Word]]:
        """The words of each unit, without punctuation."""


def by_tag(**classes: str) -> dict[str, str]:
    """Turn name="TAG TAG" round, into {TAG: name}."""
    return {tag: name for name, tags in classes.items() for tag in tags.split()}


def verb_forms(pos: str, tags: Iterable[str], names: dict[str, str]) -> tuple[str, ...]:
    found = {names.get(tag) for tag in tags} if pos == "verb" else set()
    return tuple(form for form in VERB_FORMS if form in found)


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


def pymorphy_words(units: Units) -> list[list[Word]]:
    """Each word's likeliest reading in pymorphy3, whatever its context."""
    view = units.view

    def word(i: int) -> Word:
        start, end = view.char_range(i, i + 1)
        return Word(start, end, view.words[i], *_parse(view.words[i]))

    return [
        [word(i) for i in range(first, stop) if view.words[i][0].isalnum()]
        for first, stop in units.word_ranges()
    ]


@lru_cache(maxsize=100_000)
def _parse(word: str) -> tuple[str, str, tuple[str, ...]]:
    parse = russian_analyzer().parse(word)[0]
    tags = parse.tag.grammemes
    # Words such as этот and свой are pronouns to Mystem and to Universal Dependencies.
    pos = "pronoun" if "Apro" in tags else _OPENCORPORA_POS.get(str(parse.tag.POS), "")
    return normalize(parse.normal_form), pos, verb_forms(pos, tags, _OPENCORPORA_FORMS)


_UD_POS = by_tag(
    noun="NOUN PROPN",
    pronoun="PRON DET",
    verb="VERB AUX",
    adjective="ADJ",
    adverb="ADV",
)
_UD_FORMS = by_tag(
    past="Tense=Past",
    present="Tense=Pres",
    future="Tense=Fut",
    indicative="Mood=Ind",
    imperative="Mood=Imp",
    # spaCy's Russian pipelines spell the person out.
    person1="Person=1 Person=First",
    person2="Person=2 Person=Second",
    person3="Person=3 Person=Third",
)


def doc_words(units: Units) -> list[list[Word]]:
    """The lemmas and tags that earlier components, or the corpus, gave the Doc."""
    if units.bounds and not units.doc.has_annotation("POS"):
        raise ValueError(
            'morphology = "doc" reads token.pos, and this Doc has none. Put a '
            "morphologizer before this component and train on tagged Docs, or set "
            'morphology = "pymorphy3".'
        )
    return [
        [_token_word(t) for t in span if not (t.is_punct or t.is_space)]
        for span in units.spans()
    ]


def _token_word(token: Token) -> Word:
    text, pos = normalize(token.text), _UD_POS.get(token.pos_, "")
    forms = verb_forms(pos, str(token.morph).split("|"), _UD_FORMS)
    lemma = normalize(token.lemma_) or text
    return Word(token.idx, token.idx + len(token), text, lemma, pos, forms)
