"""Marker lexicons: their file format, and longest-match search."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from .encoding import decode
from .normalize import normalize
from .view import TextView, split_words

LEXICON_DIR = Path(__file__).parents[1] / "data" / "lexicons"
NOT_A_MARKER = "not_a_marker"

_ALTERNATIVES = re.compile(r"\(([^()]*)\)")
_INFLECTED = re.compile(r"([\w-]+)\*")
_NEGATORS = {"не", "ни", "不", "没", "未", "无", "别", "非", "勿"}
# Words that may stand between a negator and its marker: "не очень важно".
_TRANSPARENT = {
    "очень",
    "так",
    "столь",
    "совсем",
    "слишком",
    "особо",
    "всегда",
    "太",
    "很",
    "有",
}
# Here the negator's character only ends another word: 特别需要, 所有应该.
_FALSE_NEGATORS = {"特别", "个别", "分别", "区别", "类别", "级别", "性别", "差别", "告别", "识别", "是非", "南非", "莫不", "无不", "淹没", "沉没"}  # fmt: skip
_MAY_NEGATE = _NEGATORS | _TRANSPARENT
_KEYS = 2**18
_COMMAS = ",，、"
_ENTRY = ""  # the trie's key for "an entry ends here"; no word is empty


class Match(NamedTuple):
    first: int  # word indices in a TextView
    stop: int
    marker: str
    category: str
    negated: bool


class Lexicon:
    """A trie of words. Of two entries with the same form, the later one wins."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._trie: dict[str, Any] = {}
        categories = {}
        for category, forms in _entries(source):
            categories[category] = True
            for form in forms:
                node = self._trie
                words = split_words(normalize(form))
                for word in words:
                    node = node.setdefault(word, {})
                # A final comma must be in the text, but is no part of the marker.
                size = len(words) - (len(words) > 1 and form[-1] in _COMMAS)
                node[_ENTRY] = (forms[0].rstrip(_COMMAS) or forms[0], category, size)
        self._openings = _openings(self._trie)
        self.categories = tuple(c for c in categories if c != NOT_A_MARKER)

    def find(self, view: TextView) -> list[Match]:
        """Matches from left to right, longest first, none across a line break."""
        if self not in view.memo:
            view.memo[self] = list(self._scan(view))
        return view.memo[self]

    def _candidates(self, view: TextView) -> list[int]:
        """Where a marker may begin. This spares most words the walk through the trie."""
        keys = _word_keys(view.initials, view.word_lengths)
        possible = self._openings[keys]
        possible[:-1] |= self._openings[_pair_keys(keys[:-1], keys[1:])]
        return possible.nonzero()[0].tolist()

    def _scan(self, view: TextView) -> Iterator[Match]:
        text, starts, ends = view.lower, view.word_starts, view.word_ends
        line_ends = iter([*view.line_starts, len(starts)])
        free = begin = end = 0
        for first in self._candidates(view):
            if first < free:
                continue
            while end <= first:
                begin, end = end, next(line_ends)
            node: Any = self._trie
            at, entry = first, None
            while at < end and (node := node.get(text[starts[at] : ends[at]])):
                at += 1
                if _ENTRY in node:
                    entry, free = node[_ENTRY], at
            if entry is not None and entry[1] != NOT_A_MARKER:
                last = text[starts[first - 1] : ends[first - 1]]
                negated = last in _MAY_NEGATE and _is_negated(
                    view.some_words(range(max(begin, first - 3), first))
                )
                yield Match(first, first + entry[2], entry[0], entry[1], negated)


def _word_keys(initials: Any, lengths: Any) -> Any:
    """A rough hash, which is the same for numbers as for arrays of them."""
    return (initials + lengths * 40_503) % _KEYS


def _pair_keys(firsts: Any, seconds: Any) -> Any:
    return (firsts * 7_919 + seconds) % _KEYS


def _openings(trie: dict[str, Any]) -> numpy.ndarray:
    """Flags the keys of the one-word entries, and of the others' first two words."""
    flags = numpy.zeros(_KEYS, dtype=bool)
    for word, node in trie.items():
        key = _word_keys(ord(word[0]), len(word))
        for then in node:
            flags[
                _pair_keys(key, _word_keys(ord(then[0]), len(then))) if then else key
            ] = True
    return flags


def _is_negated(before: list[str]) -> bool:
    if before and before[-1] in _TRANSPARENT:
        before = before[:-1]
    return (
        bool(before)
        and before[-1] in _NEGATORS
        and "".join(before[-2:]) not in _FALSE_NEGATORS
    )


def _entries(source: str) -> Iterator[tuple[str, list[str]]]:
    category = None
    for number, raw in enumerate(source.splitlines(), 1):
        line = raw.partition("#")[0].strip()
        if not line:
            continue
        if line[0] == "[" and line[-1] == "]" and line[1:-1].strip():
            category = line[1:-1].strip()
            continue
        if category is None:
            raise ValueError(f"line {number}: '{line}' stands before any [category]")
        # Even items are literal text, odd ones the inside of a bracket.
        parts = _ALTERNATIVES.split(_INFLECTED.sub(_all_forms, line))
        if re.search(r"[()|\[\]]", "".join(parts[::2])):
            raise ValueError(f"line {number}: stray bracket or '|' in '{line}'")
        choices = [part.split("|") if i % 2 else [part] for i, part in enumerate(parts)]
        forms = [" ".join("".join(form).split()) for form in product(*choices)]
        if not all(forms):
            raise ValueError(f"line {number}: '{line}' has an empty form")
        yield category, forms


def _all_forms(match: re.Match[str]) -> str:
    word = match[1].lower()
    lexeme = russian_analyzer().parse(word)[0].lexeme
    return "(" + "|".join(dict.fromkeys([word, *(form.word for form in lexeme)])) + ")"


@cache
def russian_analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


@lru_cache(maxsize=8)
def compile_lexicon(source: str) -> Lexicon:
    """Components with the same lexicon share one object, and so its matches."""
    return Lexicon(source)


def bundled_source(lang: str) -> str:
    """The text of a language's bundled lexicon; empty if it has none."""
    path = LEXICON_DIR / f"{lang}.txt"
    return path.read_text(encoding="utf-8") if path.exists() else ""


def user_source(setting: str | dict[str, list[str]]) -> str:
    """The checked text of a lexicon given as a path or as {category: entries}."""
    name = setting if isinstance(setting, str) else "setting"
    try:
        if isinstance(setting, str):
            source = decode(Path(setting).read_bytes())
        else:
            source = "\n".join(f"[{k}]\n" + "\n".join(v) for k, v in setting.items())
        compile_lexicon(source)
    except ValueError as error:
        raise ValueError(f"Lexicon {name}: {error}") from None
    return source
