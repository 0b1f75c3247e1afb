"""Marker lexicons: their file format, and longest-match search."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from .encoding import decode
from .indexed import IndexedText, split_words, word_table_of
from .normalize import normalize

NOT_A_MARKER = "not_a_marker"

_ALTERNATIVES = re.compile(r"\(([^()]*)\)")
_INFLECTED = re.compile(r"([\w-]+)\*")
_KEYS = 2**18
_GOES_ON, _ENDS = 1, 2
_ROUGH_STEPS, _FEW_WORDS = 4, 20
_COMMAS = ",，、"
_ENTRY = ""  # the trie's key for "an entry ends here"; no word is empty


class Match(NamedTuple):
    first: int  # word indices in a IndexedText
    stop: int
    marker: str
    category: str
    negated: bool


class Matches(NamedTuple):
    """All of a text's, as columns."""

    firsts: list[int]
    stops: list[int]
    kinds: list[int]  # indices into the lexicon's `kinds`


class MarkerRules(NamedTuple):
    """How a language negates its markers, and inflects a lexicon's `word*`."""

    negators: frozenset[str] = frozenset()
    # Words that may stand between a negator and its marker, as in "not very likely".
    transparent: frozenset[str] = frozenset()
    # Two words, joined, of which the second is then no negator.
    false_negators: frozenset[str] = frozenset()
    inflect: Callable[[str], list[str]] | None = None

    def negate(self, before: list[str]) -> bool:
        if before and before[-1] in self.transparent:
            before = before[:-1]
        return (
            bool(before)
            and before[-1] in self.negators
            and "".join(before[-2:]) not in self.false_negators
        )


class Lexicon:
    """A trie of words. Of two entries with the same form, the later one wins."""

    def __init__(self, source: str, rules: MarkerRules) -> None:
        self.source = source
        self.rules = rules
        self._may_negate = rules.negators | rules.transparent
        self._trie: dict[str, Any] = {}
        # Each marker and its category: as it is, and then negated.
        self.kinds: list[tuple[str, str, bool]] = []
        categories = {}
        for category, forms in entries(source, rules):
            categories[category], kind = True, None
            if category != NOT_A_MARKER:
                marker, kind = forms[0].rstrip(_COMMAS) or forms[0], len(self.kinds)
                self.kinds += (marker, category, False), (marker, category, True)
            for form in forms:
                node = self._trie
                words = split_words(normalize(form))
                for word in words:
                    node = node.setdefault(word, {})
                # A final comma must be in the text, but is no part of the marker.
                size = len(words) - (len(words) > 1 and form[-1] in _COMMAS)
                node[_ENTRY] = kind, size
        self._steps = _steps(self._trie)
        self.categories = tuple(c for c in categories if c != NOT_A_MARKER)

    def find(self, indexed: IndexedText) -> list[Match]:
        """Matches from left to right, longest first, none across a line break."""
        return [
            Match(first, stop, *self.kinds[kind])
            for first, stop, kind in zip(*self.find_all([indexed])[0])
        ]

    def find_all(self, texts: Sequence[IndexedText]) -> list[Matches]:
        if new := [*dict.fromkeys(text for text in texts if self not in text.memo)]:
            for text, candidates in zip(new, self._candidates(new)):
                text.memo[self] = self._scan(text, candidates)
        return [text.memo[self] for text in texts]

    def _candidates(self, texts: Sequence[IndexedText]) -> list[list[int]]:
        """Where a marker may begin. This spares most words the walk through the trie."""
        table, edges = word_table_of(texts)
        keys = _word_keys(table[0], table[1])
        found = _walk(self._steps, keys)
        cuts = found.searchsorted(edges)
        words = (found - numpy.repeat(edges[:-1], numpy.diff(cuts))).tolist()
        return [words[first:stop] for first, stop in pairwise(cuts.tolist())]

    def _scan(self, indexed: IndexedText, candidates: list[int]) -> Matches:
        text, starts, ends = indexed.lower, indexed.word_starts, indexed.word_ends
        firsts, stops, kinds = matches = Matches([], [], [])
        line_ends = iter([*indexed.line_starts, len(starts)])
        free = begin = end = 0
        for first in candidates:
            if first < free:
                continue
            while end <= first:
                begin, end = end, next(line_ends)
            node: Any = self._trie
            at, kind = first, None
            while at < end and (node := node.get(text[starts[at] : ends[at]])):
                at += 1
                if _ENTRY in node:
                    (kind, size), free = node[_ENTRY], at
                    if len(node) == 1:
                        break
            if kind is not None:
                last = text[starts[first - 1] : ends[first - 1]]
                negated = last in self._may_negate and self.rules.negate(
                    indexed.some_words(range(max(begin, first - 3), first))
                )
                firsts.append(first)
                stops.append(first + size)
                kinds.append(kind + negated)
        return matches


def _word_keys(initials: Any, lengths: Any) -> Any:
    """A rough hash, which is the same for numbers as for arrays, even if those wrap."""
    return (initials + lengths * 40_503) & (_KEYS - 1)


def _joined_keys(firsts: Any, seconds: Any) -> Any:
    return (firsts * 7_919 + seconds) & (_KEYS - 1)


def _steps(trie: dict[str, Any]) -> numpy.ndarray:
    """The trie by rough keys: for each, whether an entry goes on, and whether one ends."""
    steps = numpy.zeros(_KEYS, dtype="uint8")
    nodes = [(0, trie)]
    for key, node in nodes:
        for word, following in node.items():
            if word != _ENTRY:
                longer = _joined_keys(key, _word_keys(ord(word[0]), len(word)))
                nodes.append((longer, following))
    for flag, keys in (
        (_GOES_ON, [key for key, node in nodes[1:] if len(node) > (_ENTRY in node)]),
        (_ENDS, [key for key, node in nodes if _ENTRY in node]),
    ):
        steps[keys] |= flag
    return steps


def _walk(steps: numpy.ndarray, words: numpy.ndarray) -> numpy.ndarray:
    """Where an entry seems to begin. All words take the first steps together."""
    possible = numpy.zeros(len(words), dtype=bool)
    at, keys = numpy.arange(len(words)), words
    for depth in range(1, _ROUGH_STEPS + 1):
        flags = steps.take(keys)
        possible[at[flags >= _ENDS]] = True
        going = (flags == _GOES_ON).nonzero()[0]
        at = at.take(going)
        if len(at) < _FEW_WORDS:
            break
        keys = _joined_keys(keys.take(going), words.take(at + depth, mode="clip"))
    possible[at] = True
    return possible.nonzero()[0]


def entries(source: str, rules: MarkerRules) -> Iterator[tuple[str, list[str]]]:
    """The category and the forms of each of a lexicon's lines."""

    def all_forms(match: re.Match[str]) -> str:
        word = match[1].lower()
        forms = rules.inflect(word) if rules.inflect else []
        return "(" + "|".join(dict.fromkeys([word, *forms])) + ")"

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
        parts = _ALTERNATIVES.split(_INFLECTED.sub(all_forms, line))
        if re.search(r"[()|\[\]]", "".join(parts[::2])):
            raise ValueError(f"line {number}: stray bracket or '|' in '{line}'")
        choices = [part.split("|") if i % 2 else [part] for i, part in enumerate(parts)]
        forms = [" ".join("".join(form).split()) for form in product(*choices)]
        if not all(forms):
            raise ValueError(f"line {number}: '{line}' has an empty form")
        yield category, forms


@lru_cache(maxsize=8)
def compile_lexicon(source: str, rules: MarkerRules) -> Lexicon:
    """Components with the same lexicon share one object, and so its matches."""
    return Lexicon(source, rules)


def user_source(setting: str | dict[str, list[str]], rules: MarkerRules) -> str:
    """The checked text of a lexicon given as a path or as {category: entries}."""
    name = setting if isinstance(setting, str) else "setting"
    try:
        if isinstance(setting, str):
            source = decode(Path(setting).read_bytes())
        else:
            source = "\n".join(f"[{k}]\n" + "\n".join(v) for k, v in setting.items())
        compile_lexicon(source, rules)
    except ValueError as error:
        raise ValueError(f"Lexicon {name}: {error}") from None
    return source
