"""Which language a document is in."""

import re
import unicodedata
from functools import cache
from typing import Any

import numpy
from spacy.util import get_lang_class

from ..lang import default_languages, get_profile
from ..text.normalize import NormalText

_SAMPLE_CHARS = 150
# Links, addresses, mentions and codes such as [doge] belong to no language.
_NOT_WORDS = re.compile(
    r"(?:https?://|www\.)[!-~]+|[A-Za-z0-9_-]{0,64}[.@#/_][A-Za-z0-9][!-~]*"
    r"|\[(?=[^\[\]\s]{0,19}[A-Za-z\d])[^\[\]\s]{1,20}\]"
)
# Each of them has one of these, which are much faster to look for.
_NOT_WORDS_HINT = re.compile(r"[\[.@#/_](?:(?<=[\[/])|(?<=www.)|[A-Za-z0-9])")
_LATIN = "a-zA-Z\u00c0-\u024f\u1e00-\u1eff"
_LATIN_WORD = re.compile(f"[{_LATIN}][{_LATIN}]*")
_OTHER_WORD = re.compile(f"[^\\W\\d_{_LATIN}]+")
_LOOK_ALIKE = re.compile("[A-Za-z][\u0370-\u052f]|[\u0370-\u052f][A-Za-z]")
_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f]")
# With the box-drawing characters that UTF-8 turns into when it is read as KOI8-R.
_WORD = re.compile(r"(?:[^\W\d_]+|[\u2500-\u259f])+")
# How many times likelier another language must be. A word or two fit many languages,
# and are most probably in one that the user came with.
_ODDS = 40
_UNKNOWN = "und"


@cache
def _identifier() -> Any:
    # lingua takes a gigabyte once it has met Latin text, and one kana makes a text
    # Japanese to it.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Codes of three letters are mostly of dialects, which go with their language.
    known, own = identifier.labels, default_languages()
    identifier.set_languages([c for c in known if len(c) == 2 or c in own])
    # That leaves the table in columns, and each text reads a few hundred of its rows.
    identifier.nb_ptc = numpy.ascontiguousarray(identifier.nb_ptc)
    return identifier


def _without_codes(text: str, space: str) -> str:
    return _NOT_WORDS.sub(space, text) if _NOT_WORDS_HINT.search(text) else text


def _words(text: str) -> str:
    """The words that show the language. Among others, Latin ones are only names."""
    if _LATIN_WORD.search(text) and _LOOK_ALIKE.search(text):
        for code in default_languages():
            text = NormalText(text, code).cased
    text = _without_codes(_UNSEEN.sub("", unicodedata.normalize("NFKC", text)), " ")
    if not (latin := _LATIN_WORD.findall(text)):
        return text.lower() if _OTHER_WORD.search(text) else ""
    others = "".join(_OTHER_WORD.findall(text))
    # By its bytes, an ideograph weighs more than a letter.
    if len(others.encode()) > 2 * sum(map(str.islower, latin)) and others:
        return _LATIN_WORD.sub("", text).lower()
    return text.lower()


def has_words(text: str) -> bool:
    """A cheap look at the start, to tell if a neighbour's language may be needed."""
    return any(map(str.isalpha, _without_codes(text[:_SAMPLE_CHARS], "")))


def detect_language(text: str) -> str | None:
    """A language with a default pipeline, or None without words. Any other raises."""
    own = default_languages()
    # Most texts show their language in a few places; a doubtful one is read in more.
    for places in 3, 100:
        step = max(_SAMPLE_CHARS, len(text) // places)
        pieces = (text[i : i + _SAMPLE_CHARS] for i in range(0, len(text), step))
        sample = (" " if step > _SAMPLE_CHARS else "").join(pieces)
        if plain := _plain_language(sample, own):
            return plain
        sample = _words(sample)
        lang = sample and _language_of(sample, own)
        if lang in own or len(text) <= places * _SAMPLE_CHARS:
            break
    if not lang or lang in own:
        return lang or None
    name = getattr(_spacy_class(lang), "__name__", f"code '{lang}'")
    guess = f": {name}, it seems" * (lang != _UNKNOWN and len(sample.encode()) > 10)
    raise ValueError(
        f"in another language{guess}, or read in the wrong --encoding; if it is "
        f"{' or '.join(get_profile(code).name for code in own)} after all, set --lang"
    )


def _plain_language(sample: str, own: list[str]) -> str | None:
    """Most texts show it at a glance, which takes a fifth of the time."""
    for code in own:
        is_unmistakable = get_profile(code).is_unmistakable
        if is_unmistakable and is_unmistakable(sample):
            return code
    return None


def _language_of(sample: str, own: list[str]) -> str:
    # The model takes half a second and 100 MB to load, and plain prose needs none.
    words = _WORD.findall(sample)
    words = words[:: max(1, len(words) // 12)]
    size = len("".join(words).encode())
    known = {}
    for code in own if size > 60 else ():
        if is_word := get_profile(code).is_word:
            known[code] = len("".join(filter(is_word, words)).encode()) / size
            if known[code] > 0.9:
                return code
    # The model goes by letters, and so accepts the gibberish of a wrong encoding.
    lang = _likeliest(sample, own)
    return _UNKNOWN if len(words) > 7 and known.get(lang, 1) < 0.2 else lang


def _likeliest(sample: str, own: list[str]) -> str:
    best, _ = _identifier().classify(sample)
    if best in own or sample.isascii():
        return best
    chances = dict(_identifier().rank(sample))
    ours = max(own, key=lambda code: chances.get(code, 0))
    if chances[best] > _ODDS * chances.get(ours, 0):
        return best
    # In doubt, a function word that only the other language has decides.
    foreign = (_stop_words(best) - _stop_words(ours)).intersection(
        _WORD.findall(sample)
    )
    is_word = get_profile(ours).is_word or bool
    return ours if all(map(is_word, foreign)) else best


@cache
def _spacy_class(code: str) -> Any:
    try:
        return get_lang_class(code)
    except ImportError:
        return None


def _stop_words(code: str) -> set[str]:
    return found.Defaults.stop_words if (found := _spacy_class(code)) else set()
