"""Hashed bags of words, n-grams and markers."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy

from ....text.lexicon import Lexicon
from .batch import Batch, hash_name, once_per_batch

BITS = 22
_ODD = numpy.uint64(0x9E3779B97F4A7C15)


class Bag(NamedTuple):
    """Occurrences of features. Each remembers its words, to be shown as evidence."""

    rows: numpy.ndarray
    keys: numpy.ndarray
    firsts: numpy.ndarray
    stops: numpy.ndarray
    # Where a feature is one word, `keys` has each once, and these say which occurs.
    picks: numpy.ndarray | None = None

    def spread(self) -> "Bag":
        """With a key for each occurrence."""
        if self.picks is None:
            return self
        return self._replace(keys=self.keys.take(self.picks), picks=None)

    def take(self, kept: numpy.ndarray) -> "Bag":
        rows, firsts, stops = (
            a.take(kept) for a in (self.rows, self.firsts, self.stops)
        )
        if self.picks is None:
            return Bag(rows, self.keys.take(kept), firsts, stops)
        return Bag(rows, self.keys, firsts, stops, self.picks.take(kept))

    def select(self, mask: numpy.ndarray) -> "Bag":
        return self.take(mask.nonzero()[0])

    def salted(self, salt: str | numpy.ndarray) -> "Bag":
        """Other features for the same occurrences."""
        if isinstance(salt, str):
            return self._replace(keys=mix(self.keys, numpy.uint64(hash_name(salt))))
        return self._replace(keys=mix(self.spread().keys, salt), picks=None)

    def buckets(self) -> numpy.ndarray:
        return buckets_of(self.spread().keys)


def buckets_of(keys: numpy.ndarray) -> numpy.ndarray:
    return ((keys * _ODD) >> numpy.uint64(64 - BITS)).view("int64")


def mix(keys: numpy.ndarray, other: numpy.ndarray | numpy.uint64) -> numpy.ndarray:
    mixed = keys * _ODD
    mixed ^= mixed >> numpy.uint64(29)
    mixed += other.astype("uint64", copy=False)
    return mixed


def join(bags: Iterable[Bag]) -> Bag:
    return Bag(*map(numpy.concatenate, zip(*(bag.spread()[:4] for bag in bags))))


def ngrams(batch: Batch, values: numpy.ndarray, n: int, name: str) -> Bag:
    """Runs of `n` words inside a unit, each word given by one of its hashes."""
    salt, rows = numpy.uint64(hash_name(name)), batch.unit_of_word
    if n == 1:
        distinct, picks = batch.distinct_words
        words = numpy.arange(len(values) + 1)
        return Bag(rows, mix(values.take(distinct), salt), words[:-1], words[1:], picks)
    count = max(0, len(values) - n + 1)
    keys = mix(values[:count], salt)
    for step in range(1, n):
        keys = mix(keys, values[step : step + count])
    firsts = (rows[:count] == rows[n - 1 :]).nonzero()[0]
    return Bag(rows.take(firsts), keys.take(firsts), firsts, firsts + n)


def opening(batch: Batch, values: numpy.ndarray, n: int, name: str) -> Bag:
    """The first `n` words of each unit."""
    rows = numpy.flatnonzero(batch.lengths >= n)
    return _phrases(values, rows, batch.firsts[rows], n, name)


def closing(batch: Batch, values: numpy.ndarray, n: int, name: str) -> Bag:
    rows = numpy.flatnonzero(batch.lengths >= n)
    return _phrases(values, rows, batch.stops[rows] - n, n, name)


def _phrases(
    values: numpy.ndarray, rows: numpy.ndarray, firsts: numpy.ndarray, n: int, name: str
) -> Bag:
    keys = numpy.full(len(rows), hash_name(name), dtype="uint64")
    for step in range(n):
        keys = mix(keys, values[firsts + step])
    return Bag(rows, keys, firsts, firsts + n)


@lru_cache(maxsize=8)
def _marker_keys(lexicon: Lexicon) -> numpy.ndarray:
    keys = [
        (hash_name(f"{marker} {negated}"), hash_name(f"[{category}]"))
        for marker, category, negated in lexicon.kinds
    ]
    return numpy.array(keys, dtype="uint64").reshape(-1, 2).T


@once_per_batch
def marker_bags(batch: Batch) -> tuple[Bag, Bag]:
    """Markers with their negation, and their categories."""
    kinds, firsts, stops = batch.markers
    rows = batch.unit_of_word[firsts]
    names, categories = _marker_keys(batch.lexicon).take(kinds, axis=1)
    return Bag(rows, names, firsts, stops), Bag(rows, categories, firsts, stops)


def seen_from(batch: Batch, bag: Bag, step: int) -> Bag:
    """The features of the unit `step` places on, as features of this one."""
    rows = batch.neighbour(-step)[bag.rows]
    return bag._replace(rows=rows).select(rows >= 0).salted(f"step {step}")


class Terms(NamedTuple):
    """A bag, and what each occurrence counts in its unit."""

    bag: Bag
    scale: float
    softness: float | None

    def value(self, counts: numpy.ndarray) -> numpy.ndarray:
        """Of one occurrence, in rows that have so many."""
        if self.softness is None:
            return numpy.full(len(counts), self.scale)
        return self.scale / numpy.sqrt(counts + self.softness)

    @property
    def values(self) -> numpy.ndarray:
        return self.value(numpy.bincount(self.bag.rows))[self.bag.rows]


def each(bag: Bag, value: float) -> Terms:
    return Terms(bag, value, None)


def damped(bag: Bag, scale: float, softness: float = 3.0) -> Terms:
    """Values that keep a unit's vector about as long as `scale`, whatever its size."""
    return Terms(bag, scale, softness)
