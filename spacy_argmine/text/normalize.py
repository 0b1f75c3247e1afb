"""A look-up form of a text, with the way back to the user's offsets."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache
from typing import Any

from .characters import CharacterTable, code_points, from_code_points

Bounds = tuple[int, int]

# Stress marks, decomposed ё and й, soft hyphens, zero-width characters, the BOM.
_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff]")
LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_SAME = {
    "е": "ёѐé",  # Latin vowels with an acute are how stress is often typed
    "Е": "ЁЀÉ",
    "а": "á",
    "А": "Á",
    "о": "ó",
    "О": "Ó",
    "у": "ý",
    "и": "ѝ",
    "I": "İ",  # the one letter whose lower case is longer
    "-": "\u2010\u2011",
    "—": "–―−",
    "“": "「",
    "”": "」",
    "‘": "『",
    "’": "』",
    "着": "著",  # one character in Taiwan
    "你": "妳",
    "\n": LINE_BREAKS,
}


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def _fold(char: str) -> str:
    """One character for one, never by phrase.

    So the length stays, and a word folds the same in every context.
    """
    if char in _FOLDED:
        return _FOLDED[char]
    folded = " " if char.isspace() else unicodedata.normalize("NFKC", char)
    if len(folded) != 1 or folded == "İ":
        return char
    if unicodedata.name(folded, "").startswith("CJK UNIFIED"):
        return _simplifier().convert(folded)[0]
    return folded


_FOLDED = {old: new for new, olds in _SAME.items() for old in olds}
_FOLD = CharacterTable(lambda char: [ord(_fold(char))], 1)


class NormalText:
    """A text without the differences that don't change its meaning.

    `cased` and `lower` have the same length. All line breaks are `\\n` in them,
    and all other white space is a plain space.
    """

    def __init__(self, original: str) -> None:
        self.original = original
        text = original
        self._origins: list[int] | None = None
        if _INVISIBLE.search(text):
            hidden = {match.start() for match in _INVISIBLE.finditer(text)}
            self._origins = [i for i in range(len(text) + 1) if i not in hidden]
            text = text.replace("и\u0306", "й").replace("И\u0306", "Й")
            text = _INVISIBLE.sub("", text)
        self.cased = from_code_points(_FOLD[code_points(text)])
        self.lower = self.cased.lower()

    def to_original(self, start: int, end: int) -> Bounds:
        """Offsets in the user's text. A stress mark stays with its letter."""
        if self._origins is None:
            return start, end
        return self._origins[start], self._origins[end]

    def from_original(self, start: int, end: int) -> Bounds:
        if self._origins is None:
            return start, end
        return bisect_left(self._origins, start), bisect_left(self._origins, end)


def normalize(text: str) -> str:
    """The lower-case look-up form of a word or phrase."""
    return NormalText(text).lower
