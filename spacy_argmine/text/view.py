"""What every component needs to know about a Doc's text, worked out once."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy
from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc, Span

from .characters import code_points
from .normalize import Bounds, NormalText

_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
_LETTERS = rf"[^\W{_HAN}]+"
_LINK = r"(?:https?://|www\.)[!-~]+(?<![.,!?;:)])"
# A run of one-character words; or a link, a word with its hyphens, or any other sign.
_WORDS = re.compile(
    rf"([{_HAN}][{_HAN},。、]*)|({_LINK}|{_LETTERS}(?:-{_LETTERS})*|\S)"
)


def split_words(text: str) -> list[str]:
    words: list[str] = []
    for characters, word in _WORDS.findall(text):
        words += characters or (word,)
    return words


class TextView(NormalText):
    """A normalised text and its words; a Chinese character counts as a word.

    The words are cut here, not taken from the Doc, so that results don't depend
    on the tokenizer or on merged tokens.
    """

    def __init__(self, original: str) -> None:
        super().__init__(original)
        # Results that several components share, such as a lexicon's matches.
        self.memo: dict[Any, Any] = {}
        self.words = split_words(self.lower)
        self.word_lengths = numpy.fromiter(
            map(len, self.words), "int64", len(self.words)
        )
        # The words are all of the text but its white space.
        codes = code_points(self.lower)
        filled = numpy.flatnonzero((codes != ord(" ")) & (codes != ord("\n")))
        starts = filled[self.word_lengths.cumsum() - self.word_lengths]
        self.initials = codes[starts]
        self.word_starts, self.word_ends = (
            starts.data,
            (starts + self.word_lengths).data,
        )

    @cached_property
    def line_starts(self) -> list[int]:
        """The index of each line's first word."""
        breaks = (match.end() for match in re.finditer("\n+", self.lower))
        return sorted({0, *(bisect_left(self.word_starts, at) for at in breaks)})

    def word_range(self, start: int, end: int) -> Bounds:
        """The words that begin between two of the user's offsets."""
        start, end = self.from_original(start, end)
        return bisect_left(self.word_starts, start), bisect_left(self.word_starts, end)

    def char_range(self, first: int, stop: int) -> Bounds:
        """The user's offsets of a range of words."""
        return self.to_original(self.word_starts[first], self.word_ends[stop - 1])


_views: "WeakKeyDictionary[Doc, tuple[int, TextView]]" = WeakKeyDictionary()


def view_of(doc: Doc) -> TextView:
    length, view = _views.get(doc, (-1, None))
    if view is None or length != len(doc):
        view = TextView(_text_of(doc))
        _views[doc] = len(doc), view
    return view


def _text_of(doc: Doc) -> str:
    # Several times as fast as `doc.text`, which makes a Token object for every token.
    orths, spaces = doc.to_array([ORTH, SPACY]).T
    distinct, places = numpy.unique(orths, return_inverse=True)
    strings = list(map(doc.vocab.strings.__getitem__, distinct.tolist()))
    pieces = numpy.array(strings, dtype=object)[places]
    pieces[spaces > 0] += " "
    return "".join(pieces.tolist())


def snap_to_tokens(doc: Doc, bounds: list[Bounds]) -> list[Bounds]:
    """The ranges of tokens that cover ranges of characters."""
    if not bounds:
        return []
    starts, lengths = doc.to_array([IDX, LENGTH]).astype("int64").T
    firsts = (starts + lengths).searchsorted([start for start, _ in bounds], "right")
    stops = starts.searchsorted([end for _, end in bounds])
    return list(zip(firsts.tolist(), stops.tolist()))


class Units(NamedTuple):
    """One document's units, as every model takes them: offsets and no labels."""

    doc: Doc
    bounds: list[Bounds]

    @property
    def view(self) -> TextView:
        return view_of(self.doc)

    def word_ranges(self) -> list[Bounds]:
        word_range = self.view.word_range
        return [word_range(start, end) for start, end in self.bounds]

    def spans(self) -> list[Span]:
        ranges = snap_to_tokens(self.doc, self.bounds)
        return [Span(self.doc, first, stop) for first, stop in ranges]
