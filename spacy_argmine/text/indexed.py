"""What every component needs to know about a Doc's text, worked out once."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, count, pairwise
from operator import not_
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy
from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc, Span

from .characters import HAN, CharacterTable, code_points
from .normalize import Bounds, NormalText

_LETTERS = rf"[^\W{HAN}]+"
_LINK_START = r"(?:https?://|www\.)"
_LINK = rf"{_LINK_START}[!-~]+(?<![.,!?;:)])"
# A link, or a word with its hyphens. Any other character but white space is a word too.
# It is compiled on first use, since that takes as long as a fifth of all our imports.
_WORD = rf"{_LINK}|{_LETTERS}(?:-{_LETTERS})*"
_FEW_RANGES = 6  # for these, making an array takes longer than it saves


def split_words(text: str) -> list[str]:
    """The words of a short text, as a IndexedText cuts them."""
    return re.findall(rf"{_WORD}|\S", text)


_IS_LETTER = CharacterTable(lambda char: [bool(re.match(_LETTERS, char))], 1)


def _word_edges(text: str, codes: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Those of `split_words`, which is several times as slow."""
    joining = _IS_LETTER[codes][:, 0] != 0
    joining[1:-1] |= (codes[1:-1] == ord("-")) & joining[:-2] & joining[2:]
    # Whether each place between two characters lies inside a word.
    inside = numpy.zeros(len(codes) + 1, dtype=bool)
    inside[1:-1] = joining[:-1] & joining[1:]
    if "://" in text or "www." in text:
        free = 0
        while link := re.compile(_LINK_START).search(text, free):
            start, free = link.start(), link.start() + 1
            if not inside[start] and (link := re.compile(_LINK).match(text, start)):
                free = link.end()
                inside[start + 1 : free], inside[free] = True, False
    solid = (codes != ord(" ")) & (codes != ord("\n"))
    return (solid > inside[:-1]).nonzero()[0], (solid > inside[1:]).nonzero()[0] + 1


class IndexedText(NormalText):
    """A normalised text and its words; a Chinese character counts as a word.

    The words are cut here, not taken from the Doc, so that results don't depend
    on the tokenizer or on merged tokens.
    """

    # Results that several components share, such as a lexicon's matches.
    memo: dict[Any, Any]
    # A column for each word: its first character's code, its length, start and end.
    word_table: numpy.ndarray
    # The last two rows. These give plain numbers, and faster than an array does.
    word_starts: Any
    word_ends: Any
    line_starts: list[int]  # the index of each line's first word

    @classmethod
    def _prepare(cls, texts: Sequence[Any], lang: str | None) -> None:
        super()._prepare(texts, lang)
        joined = "".join([f"{text.lower}\n" for text in texts])
        codes = code_points(joined)
        starts, ends = _word_edges(joined, codes)
        offsets = numpy.cumsum([0, *(len(text.lower) + 1 for text in texts)])
        edges = starts.searchsorted(offsets)
        table = numpy.array([codes.take(starts), ends - starts, starts, ends], "int32")
        table[2:] -= offsets[:-1].astype("int32").repeat(numpy.diff(edges))
        breaks = (codes == ord("\n")).nonzero()[0]
        own_breaks = breaks.searchsorted(offsets)
        lines = starts.searchsorted(breaks) - edges[:-1].repeat(numpy.diff(own_breaks))
        for text, (first, stop), (low, high) in zip(
            texts, pairwise(edges.tolist()), pairwise(own_breaks.tolist())
        ):
            # A copy, or a Doc that is kept would keep all of its batch.
            text.memo, text.word_table = {}, table[:, first:stop].copy()
            text.word_starts = text.word_table[2].data
            text.word_ends = text.word_table[3].data
            text.line_starts = sorted({0, *lines.data[low : high - 1]})

    def some_words(self, indices: Iterable[int]) -> list[str]:
        text, starts, ends = self.lower, self.word_starts, self.word_ends
        return [text[starts[i] : ends[i]] for i in indices]

    @cached_property
    def words(self) -> list[str]:
        return self.some_words(range(len(self.word_starts)))

    def word_edges(self, bounds: list[Bounds]) -> list[int]:
        """For each of the user's offsets in turn: how many words begin before it."""
        offsets: Any = chain.from_iterable(bounds)
        if len(bounds) < _FEW_RANGES:
            if self._origins is not None:
                offsets = [bisect_left(self._origins, offset) for offset in offsets]
            return [bisect_left(self.word_starts, offset) for offset in offsets]
        offsets = numpy.fromiter(offsets, "int32")
        if self._origins is not None:
            offsets = numpy.asarray(self._origins).searchsorted(offsets).astype("int32")
        return self.word_table[2].searchsorted(offsets).tolist()

    def char_range(self, first: int, stop: int) -> Bounds:
        """The user's offsets of a range of words."""
        return self.to_original(self.word_starts[first], self.word_ends[stop - 1])


# With the Doc's number of tokens, or with -1 while there is only the tokenizer's string.
_texts: "WeakKeyDictionary[Doc, tuple[int, IndexedText | str]]" = WeakKeyDictionary()
_NOT_INDEXED = -1, ""


def made_from(text: str, doc: Doc) -> Doc:
    """A tokenizer's Doc. Noting its text spares joining the tokens again."""
    _texts[doc] = -1, text
    return doc


def indexed_text(doc: Doc) -> IndexedText:
    length, text = _texts.get(doc, _NOT_INDEXED)
    return text if length == len(doc) else indexed_texts([doc])[0]  # type: ignore[return-value]


def indexed_texts(docs: Sequence[Doc]) -> list[IndexedText]:
    """Those that are new are worked out together."""
    texts: list[Any] = []
    new: dict[str, list[int]] = {}
    for number, doc in enumerate(docs):
        length, text = _texts.get(doc, _NOT_INDEXED)
        if length != len(doc):
            new.setdefault(doc.lang_, []).append(number)
            text = text if length < 0 and text else _text_of(doc)
        texts.append(text)
    for lang, numbers in new.items():
        for i, text in zip(
            numbers, IndexedText.many([texts[i] for i in numbers], lang)
        ):
            texts[i], _texts[docs[i]] = text, (len(docs[i]), text)
    return texts


def word_table_of(texts: Sequence[IndexedText]) -> tuple[numpy.ndarray, list[int]]:
    """Their tables side by side, and the columns at which each begins and ends."""
    tables = [text.word_table for text in texts]
    edges = [0, *accumulate(table.shape[1] for table in tables)]
    return tables[0] if len(tables) == 1 else numpy.concatenate(tables, axis=1), edges


_strings: dict[int, str] = {}  # a hash means the same string in every vocabulary
_MAX_STRINGS = 2**15


def _text_of(doc: Doc) -> str:
    # Several times as fast as `doc.text`, which makes a Token object for every token.
    if len(_strings) > _MAX_STRINGS:
        _strings.clear()
    orths, spaces = doc.to_array([ORTH, SPACY]).T
    pieces: list[Any] = list(map(_strings.get, orths.tolist()))
    for i in list(compress(count(), map(not_, pieces))):
        orth = int(orths[i])
        pieces[i] = _strings[orth] = doc.vocab.strings[orth]
    for i in spaces.nonzero()[0].tolist():
        pieces[i] += " "
    return "".join(pieces)


def has_character_tokens(doc: Doc) -> bool:
    """Whether a token's number is its offset, as in Chinese without spaces."""
    size = len(doc)
    return size > 0 and (last := doc[size - 1]).idx + len(last) == size


def snap_to_tokens(doc: Doc, bounds: list[Bounds]) -> list[Bounds]:
    """The ranges of tokens that cover ranges of characters."""
    if not bounds:
        return []
    size = len(doc)
    if has_character_tokens(doc):
        if max(chain.from_iterable(bounds)) <= size:
            return bounds
        return [(min(start, size), min(end, size)) for start, end in bounds]
    starts, lengths = doc.to_array([IDX, LENGTH]).view("int64").T
    offsets = numpy.array(bounds)
    firsts = (starts + lengths).searchsorted(offsets[:, 0], "right")
    stops = starts.searchsorted(offsets[:, 1])
    return list(zip(firsts.tolist(), stops.tolist()))


class Units(NamedTuple):
    """One document's units, as every model takes them: offsets and no labels."""

    doc: Doc
    bounds: list[Bounds]

    @property
    def indexed(self) -> IndexedText:
        return indexed_text(self.doc)

    def word_ranges(self) -> list[Bounds]:
        edges = self.indexed.word_edges(self.bounds)
        return list(zip(edges[::2], edges[1::2]))

    def spans(self) -> list[Span]:
        ranges = snap_to_tokens(self.doc, self.bounds)
        return [Span(self.doc, first, stop) for first, stop in ranges]


class TextUnits(NamedTuple):
    """Units without their Doc, for what may run after that is gone."""

    indexed: IndexedText
    bounds: list[Bounds]
