"""A look-up form of a text, with the way back to the user's offsets."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import starmap
from typing import Any, TypeVar

import numpy

from .characters import CharacterTable, code_points, from_code_points
from .edits import Bounds as Bounds
from .edits import Edit, edited, moved
from .rules import rules_of
from .wrapping import soft_breaks

# Stress marks, decomposed ё and й, soft hyphens, zero-width characters, the BOM.
_INVISIBLE = (
    "\u0300-\u036f\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff"
)
_RAISED = "⁰¹²³⁴-⁹"
_MARKS = re.compile(f"[{_INVISIBLE}{_RAISED}][{_INVISIBLE}{_RAISED}]*")
_INVISIBLES = re.compile(f"[{_INVISIBLE}]*")
_UNIT = re.compile(r"(?<![^\W\d])\w{1,2}$")
_VISIBLE = re.compile(rf"[^\s{_INVISIBLE}](?:.*\S)?")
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

Text = TypeVar("Text", bound="NormalText")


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


def _unseen(text: str) -> Iterator[Edit]:
    """Invisible characters and footnote marks, but not the power of m² or 10³."""
    for match in _MARKS.finditer(text):
        start, end = match.span()
        letter = text[start - 1 : start]
        if match[0][0] == "\u0306" and letter in ("и", "И"):
            yield start - 1, start, unicodedata.normalize("NFC", letter + "\u0306")
        power = match[0].isdigit() and _UNIT.search(text, max(0, start - 2), start)
        if not power:
            yield start, end, ""


class NormalText:
    """A text without the differences that don't change its meaning.

    `cased` and `lower` have the same length. All line breaks are `\\n` in them,
    and all other white space is a plain space. With a language, wrapped lines are
    joined too, and its noise is hidden; without one, only characters are folded.
    """

    lang: str | None
    cased: str
    lower: str
    _origins: Any = None

    def __init__(self, original: str, lang: str | None = None) -> None:
        self.original = original
        self._prepare([self], lang)

    @classmethod
    def many(cls: type[Text], originals: Sequence[str], lang: str | None) -> list[Text]:
        """For short texts, this is much faster than making them one by one."""
        texts = [cls.__new__(cls) for _ in originals]
        for text, original in zip(texts, originals):
            text.original = original
        cls._prepare(texts, lang)
        return texts

    @classmethod
    def _prepare(cls, texts: Sequence[Any], lang: str | None) -> None:
        rules = None if lang is None else rules_of(lang)
        for text in texts:
            text.lang, text.cased = lang, text.original
            if rules:
                text._apply(soft_breaks(text.cased, rules))
            text._apply(_unseen(text.cased))
        joined = "".join([text.cased for text in texts])
        folded, end = from_code_points(_FOLD[code_points(joined)]), 0
        for text in texts:
            text.cased = folded[end : (end := end + len(text.cased))]
            for step in rules.steps if rules else ():
                text._apply(step(text.cased))
            text.lower = text.cased.lower()

    def _apply(self, found: Iterable[Edit]) -> None:
        if edits := list(found):
            if self._origins is None:
                self._origins = numpy.arange(len(self.cased) + 1, dtype="int32")
            # A view gives plain numbers, and faster than an array does.
            self._origins = moved(numpy.asarray(self._origins), edits).data
            self.cased = edited(self.cased, edits)

    def to_original(self, start: int, end: int) -> Bounds:
        """Offsets in the user's text. A stress mark stays with its letter."""
        if self._origins is None:
            return start, end
        if start == end:
            return self._origins[start], self._origins[start]
        stop = self._origins[end - 1] + 1
        if self._origins[end] > stop:
            stop = _INVISIBLES.match(self.original, stop).end()  # type: ignore[union-attr]
        return self._origins[start], stop

    def all_to_original(self, bounds: list[Bounds]) -> list[Bounds]:
        return bounds if self._origins is None else [*starmap(self.to_original, bounds)]

    def from_original(self, start: int, end: int) -> Bounds:
        if self._origins is None:
            return start, end
        return bisect_left(self._origins, start), bisect_left(self._origins, end)

    def with_noise(self, units: list[Bounds]) -> list[Bounds]:
        """Widens units that cover the text, so that each has the noise in its line.

        Noise goes with the unit before it, unless it opens a line or leads in.
        """
        if self._origins is None:
            return units
        edges = [0, *(offset for unit in units for offset in unit), len(self.original)]
        for i in range(0, len(edges), 2):
            start, end = edges[i : i + 2]
            if not (gap := self.original[start:end]).strip():
                continue
            lines = f"{gap} ".splitlines()
            head, tail = _VISIBLE.search(lines[0]), _VISIBLE.search(lines[-1])
            if len(lines) == 1 and head:
                leads = i == 0 or (i + 2 < len(edges) and head[0][-1] in ":：,")
                head, tail = (None, tail) if leads else (head, None)
            if head:
                edges[i] = start + head.end()
            if tail:
                edges[i + 1] = end + 1 - len(lines[-1]) + tail.start()
        return list(zip(edges[1:-1:2], edges[2::2]))


def normalize(text: str) -> str:
    """The lower-case look-up form of a word or phrase."""
    return NormalText(text).lower
