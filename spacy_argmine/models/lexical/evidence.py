"""From the weights of features to the pieces of text that weighed most."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy

from ...annotations import Evidence
from ...text.indexed import IndexedText
from .features.bags import Terms
from .features.batch import Batch
from .linear import LinearHeads

MAX_PIECES = 5
_MAX_PIECE_WORDS = 4
_DECIMALS = 4


def find_evidence(
    batch: Batch,
    families: Sequence[Terms],
    parts: Sequence[tuple[LinearHeads, numpy.ndarray]],
    whole_words: bool,
) -> list[list[Evidence]]:
    """Heads, each with a row per unit: how they bear on the label that it got.

    Without `whole_words`, a Chinese piece is any run of characters.
    """
    weights = numpy.sum([_word_weights(batch, families, *part) for part in parts], 0)
    whole: Any
    if whole_words and batch.language.split_words:
        firsts, whole = _word_starts(batch, batch.language.split_words)
    else:
        firsts, whole = _piece_starts(batch, weights), True
    stops = numpy.append(firsts[1:], len(weights))
    evidence: list[list[Evidence]] = [[] for _ in range(batch.size)]
    if not len(firsts):
        return evidence
    totals, units = (
        numpy.add.reduceat(weights, firsts).round(_DECIMALS),
        batch.unit_of_word[firsts],
    )
    # A comma has a weight, but tells a reader nothing.
    totals *= whole & (numpy.add.reduceat(batch.letters, firsts) > 0)
    # One sort of whole numbers is much faster than one by two keys.
    sizes = numpy.rint(abs(totals) * 10**_DECIMALS).astype("int64")
    order = (units * (sizes.max() + 1) - sizes).argsort(kind="stable")
    rank = numpy.arange(len(order)) - units.searchsorted(units)
    best = order[(rank < MAX_PIECES) & (totals[order] != 0)]
    for unit, weight, (text, start, end) in zip(
        units[best].tolist(),
        totals[best].tolist(),
        batch.locate(firsts[best], stops[best]),
    ):
        evidence[unit].append(
            {"start": start, "end": end, "text": text[start:end], "weight": weight}
        )
    return evidence


def _word_weights(
    batch: Batch, families: Sequence[Terms], heads: LinearHeads, signs: numpy.ndarray
) -> numpy.ndarray:
    """Share each feature's weight out among its words."""
    total = numpy.zeros(batch.word_count)
    signs = signs.astype("float64")
    for terms in families:
        bag, values = terms.bag, terms.values
        weights, words = heads.weights(bag).astype("float64"), bag.firsts
        parts = numpy.einsum("ij,ij->i", weights, signs.take(bag.rows, axis=0)) * values
        sizes = bag.stops - words
        parts /= sizes
        for step in range(sizes.max(initial=0)):
            if sizes.min() <= step:
                inside = (sizes > step).nonzero()[0]
                words, parts, sizes = words[inside], parts[inside], sizes[inside]
            total += numpy.bincount(words + step, parts, len(total))
    return total


def _piece_starts(batch: Batch, weights: numpy.ndarray) -> numpy.ndarray:
    """Neighbours that clearly pull the same way form one piece; a marker is its own."""
    units = batch.unit_of_word
    typical = numpy.bincount(units, abs(weights), batch.size) / (batch.lengths + 1e-9)
    pull = numpy.sign(weights) * (abs(weights) > typical[units]) * (batch.letters > 0)
    opens = (
        (numpy.diff(pull, prepend=0) != 0) | (pull == 0) | (batch.place_of_word == 0)
    )
    positions = numpy.arange(len(weights))
    run_start = numpy.maximum.accumulate(positions * opens)
    opens = (positions - run_start) % _MAX_PIECE_WORDS == 0
    return numpy.flatnonzero(_around_markers(batch, opens))


def _around_markers(batch: Batch, opens: numpy.ndarray) -> numpy.ndarray:
    _, firsts, stops = batch.markers
    opens = opens.copy()
    opens[firsts] = opens[stops[stops < len(opens)]] = True
    for step in range(1, (stops - firsts).max(initial=0)):
        opens[(firsts + step)[firsts + step < stops]] = False
    return opens


def _word_starts(
    batch: Batch, split_words: Callable[[str], list[str]]
) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Where a character counts as a word: the real words, and whether each is whole."""

    def opens_word(text: IndexedText) -> numpy.ndarray:
        if split_words not in text.memo:
            lengths = numpy.fromiter(map(len, split_words(text.lower)), "int64")
            begins = numpy.zeros(len(text.lower), dtype=bool)
            begins[lengths.cumsum() - lengths] = True
            text.memo[split_words] = begins[numpy.asarray(text.word_starts)]
        return text.memo[split_words]

    opens = batch.of_words(
        list(map(opens_word, batch.texts)), numpy.zeros(0, dtype=bool)
    )
    in_text = numpy.append(opens | (batch.place_of_word == 0), True)
    firsts = numpy.flatnonzero(_around_markers(batch, in_text[:-1]))
    # What a marker leaves of a longer word is no word.
    whole = (
        in_text[firsts]
        & in_text[numpy.append(firsts[1:], batch.word_count)[: len(firsts)]]
    )
    return firsts, whole | numpy.isin(firsts, batch.markers[1])
