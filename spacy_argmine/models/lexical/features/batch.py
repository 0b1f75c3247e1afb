"""The words and markers of a batch of documents, as flat arrays."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, wraps
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ....lang import get_profile
from ....lang.profile import Cues
from ....text.characters import CharacterTable
from ....text.indexed import IndexedText, TextUnits, Units, word_table_of
from ....text.lexicon import Lexicon

STEM_LETTERS = 5

T = TypeVar("T")


def _word_key(word: str) -> str:
    """Numbers and links count as one word each, and all quotation marks as one."""
    if word[0].isdigit():
        return "0"
    if word.startswith(("http://", "https://", "www.")):
        return "http"
    return '"' if word in "«»“”„" else word


@lru_cache(maxsize=2**16)
def _word_hashes(word: str) -> bytes:
    key = _word_key(word).encode("utf-8", "replace").decode()
    # A short word is its own ending, so endings also stand in for parts of speech.
    parts = key, key[:STEM_LETTERS], key if len(key) < 4 else "-" + key[-2:]
    letters = len(key) if key[0].isalpha() else 0
    return array("Q", [*map(hash_string, parts), letters]).tobytes()


_CHARACTER_HASHES = CharacterTable(lambda char: array("Q", _word_hashes(char)), 4)


def _hash_words(texts: Sequence[IndexedText]) -> None:
    """Gives each text a column for each of its words, shared by all components."""
    table, edges = word_table_of(texts)
    hashes = _CHARACTER_HASHES[table[0]]
    longer = (table[1] > 1).nonzero()[0]
    slices = map(slice, *table[2:].take(longer, axis=1).tolist())
    words: list[str] = []
    for text, count in zip(texts, numpy.diff(longer.searchsorted(edges)).tolist()):
        words += map(text.lower.__getitem__, islice(slices, count))
    data = b"".join(map(_word_hashes, words))
    hashes[longer] = numpy.frombuffer(data, dtype="uint64").reshape(-1, 4)
    for text, (first, stop) in zip(texts, pairwise(edges)):
        text.memo[_hash_words] = hashes[first:stop].T.copy()


hash_name = lru_cache(maxsize=2**13)(hash_string)


@lru_cache(maxsize=8)
def _categories_of_kinds(lexicon: Lexicon) -> numpy.ndarray:
    numbers = {name: number for number, name in enumerate(lexicon.categories)}
    return numpy.array([numbers[name] for _, name, _ in lexicon.kinds], dtype="int64")


class Markers(NamedTuple):
    kinds: numpy.ndarray  # indices into the lexicon's
    firsts: numpy.ndarray
    stops: numpy.ndarray


class Batch:
    """Units, words and markers are each numbered through the whole batch."""

    def __init__(
        self,
        X: Sequence[Units | TextUnits],
        lexicon: str | None = None,
        cues: Cues | None = None,
    ) -> None:
        """Without `cues` or the text of a `lexicon`, the language's own are used."""
        self.X = X
        self.texts = [units.indexed for units in X]
        self.language = get_profile(self.texts[0].lang if X else "xx")
        self.cues = cues or self.language.cues
        self.lexicon = self.language.lexicon(lexicon)
        self.memo: dict[Any, Any] = {}
        edges: list[int] = []
        for text, units in zip(self.texts, X):
            edges += text.word_edges(units.bounds)
        # The number that each unit's first word has in its own text.
        self.text_firsts, text_stops = numpy.array(edges, "int64").reshape(-1, 2).T
        self.size = len(text_stops)
        self.lengths = text_stops - self.text_firsts
        self.stops = self.lengths.cumsum()
        self.firsts = self.stops - self.lengths
        self.unit_of_word = numpy.arange(self.size).repeat(self.lengths)
        self.word_count = len(self.unit_of_word)
        self.doc_sizes = numpy.array([len(units.bounds) for units in X], dtype="int64")
        self.doc_firsts = self.doc_sizes.cumsum() - self.doc_sizes
        self.doc_of_unit = numpy.arange(len(X)).repeat(self.doc_sizes)
        self.place_of_unit = numpy.arange(self.size) - self.doc_firsts[self.doc_of_unit]

    @cached_property
    def place_of_word(self) -> numpy.ndarray:
        return numpy.arange(self.word_count) - self.firsts.repeat(self.lengths)

    @cached_property
    def _runs(self) -> list[tuple[int, int, int]]:
        """Units mostly touch. For each run: its document, and its words in that."""
        stops = self.text_firsts + self.lengths
        opens = numpy.append(self.place_of_unit == 0, True)
        opens[1:-1] |= self.text_firsts[1:] != stops[:-1]
        edges = opens.nonzero()[0]
        firsts, lasts = edges[:-1], edges[1:] - 1
        columns = self.doc_of_unit[firsts], self.text_firsts[firsts], stops[lasts]
        return list(zip(*(column.tolist() for column in columns)))

    @cached_property
    def _hashes(self) -> numpy.ndarray:
        if new := [*dict.fromkeys(t for t in self.texts if _hash_words not in t.memo)]:
            _hash_words(new)
        hashes = [text.memo[_hash_words] for text in self.texts]
        return self.of_words(hashes, numpy.zeros((4, 0), "uint64"))

    def of_words(
        self, values: Sequence[numpy.ndarray], none: numpy.ndarray
    ) -> numpy.ndarray:
        """The batch's columns, of arrays that have one for every word of each text."""
        parts = [values[doc][..., first:stop] for doc, first, stop in self._runs]
        return numpy.concatenate([none, *parts], axis=-1)

    @property
    def forms(self) -> numpy.ndarray:
        return self._hashes[0]

    @property
    def stems(self) -> numpy.ndarray:
        return self._hashes[1]

    @property
    def endings(self) -> numpy.ndarray:
        return self._hashes[2]

    @property
    def letters(self) -> numpy.ndarray:
        """Each word's length; 0 for numbers and punctuation."""
        return self._hashes[3]

    @cached_property
    def distinct_words(self) -> tuple[numpy.ndarray, numpy.ndarray]:
        """Some words, and for every word the index of an equal one among those.

        Like `numpy.unique` but without its sort, so a few words are there twice.
        """
        words, size = numpy.arange(self.word_count), 2 ** self.word_count.bit_length()
        slots = self.forms.view("int64") & (size - 1)
        holders = numpy.empty(size, dtype="int64")
        holders[slots] = words
        equal = holders.take(slots)
        alone = (self.forms.take(equal) != self.forms).nonzero()[0]
        equal[alone] = alone
        distinct = (equal == words).nonzero()[0]
        holders[distinct] = words[: len(distinct)]
        return distinct, holders.take(equal)

    @cached_property
    def markers(self) -> Markers:
        """The matches that begin in a unit."""
        matches = self.lexicon.find_all(self.texts)
        kinds, firsts, stops, shifts, count = [], [], [], [], 0
        for doc, first, stop in self._runs:
            found = matches[doc]
            low, high = (
                bisect_left(found.firsts, first),
                bisect_left(found.firsts, stop),
            )
            kinds += found.kinds[low:high]
            firsts += found.firsts[low:high]
            stops += found.stops[low:high]
            shifts += [count - first] * (high - low)
            count += stop - first
        table = numpy.array([kinds, firsts, stops, shifts], dtype="int64")
        table[1:3] += table[3]
        unit_stops = self.stops[self.unit_of_word[table[1]]]
        return Markers(table[0], table[1], numpy.minimum(table[2], unit_stops))

    @cached_property
    def marker_categories(self) -> numpy.ndarray:
        """For each marker, an index into the lexicon's categories."""
        return _categories_of_kinds(self.lexicon)[self.markers.kinds]

    @cached_property
    def line_of_unit(self) -> numpy.ndarray:
        """A number for each unit's paragraph, rising through the batch."""
        starts = [text.line_starts for text in self.texts]
        own_starts = map(starts.__getitem__, self.doc_of_unit.tolist())
        lines = list(map(bisect_right, own_starts, self.text_firsts.tolist()))
        opens = (numpy.diff(lines, prepend=-1) != 0) | (self.place_of_unit == 0)
        return opens.cumsum() - 1

    def neighbour(self, step: int) -> numpy.ndarray:
        """The unit `step` places on in the same document, or -1."""
        place = self.place_of_unit + step
        inside = (place >= 0) & (place < self.doc_sizes[self.doc_of_unit])
        return numpy.where(inside, numpy.arange(self.size) + step, -1)

    def locate(
        self, firsts: numpy.ndarray, stops: numpy.ndarray
    ) -> Iterator[tuple[str, int, int]]:
        """For ranges of words, each inside one unit: the user's text and offsets."""
        units = self.unit_of_word[firsts]
        shifts = (self.text_firsts - self.firsts)[units]
        for doc, first, last in zip(
            self.doc_of_unit[units].tolist(),
            (firsts + shifts).tolist(),
            (stops + shifts - 1).tolist(),
        ):
            text = self.texts[doc]
            start, end = text.to_original(text.word_starts[first], text.word_ends[last])
            yield text.original, start, end


def once_per_batch(function: Callable[[Batch], T]) -> Callable[[Batch], T]:
    """For what several features read. They must not change it."""

    @wraps(function)
    def shared(batch: Batch) -> T:
        if function not in batch.memo:
            batch.memo[function] = function(batch)
        return batch.memo[function]

    return shared
