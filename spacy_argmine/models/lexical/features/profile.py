"""Dense features of a unit: its place, its shape, its markers, its topic."""

import numpy

from .bags import ngrams
from .batch import Batch, hash_name, once_per_batch

_FINAL_MARKS = ("?", "!", ",", ":", ";", '"')
_INNER_MARKS = (",", '"', "—", "(", "0", "http")
OPENING_WORDS = 3


def count_per_unit(batch: Batch, values: numpy.ndarray) -> numpy.ndarray:
    return numpy.bincount(batch.unit_of_word, values, batch.size)


def _count_flagged(batch: Batch, flags: numpy.ndarray) -> numpy.ndarray:
    return numpy.bincount(batch.unit_of_word[flags], minlength=batch.size)


def group_mean(groups: numpy.ndarray, values: numpy.ndarray) -> numpy.ndarray:
    """For each row, the mean of its group. Groups are numbered in rising order."""
    firsts, sizes = _runs(groups)
    sums = numpy.add.reduceat(values, firsts)
    return (sums.T / sizes).T.repeat(sizes, axis=0)


def group_max(groups: numpy.ndarray, values: numpy.ndarray) -> numpy.ndarray:
    firsts, sizes = _runs(groups)
    return numpy.maximum.reduceat(values, firsts).repeat(sizes, axis=0)


def _runs(groups: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
    sizes = numpy.bincount(groups)
    sizes = sizes[sizes > 0]
    return sizes.cumsum() - sizes, sizes


def ranges(
    firsts: numpy.ndarray, sizes: numpy.ndarray
) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Every index in each of several ranges, as (the range's number, the index)."""
    rows = numpy.arange(len(sizes)).repeat(sizes)
    return rows, numpy.arange(len(rows)) + (firsts + sizes - sizes.cumsum())[rows]


def shifted(batch: Batch, values: numpy.ndarray, step: int) -> numpy.ndarray:
    """The row of the unit `step` places on; zeros past the document's ends."""
    other = batch.neighbour(step)
    return values[other] * (other >= 0)[:, None]


def running_mean(batch: Batch, values: numpy.ndarray, reach: int) -> numpy.ndarray:
    """The mean over the units up to `reach` places away."""
    padded = numpy.column_stack([values, numpy.ones(batch.size)])
    sums = sum(
        (shifted(batch, padded, s) for s in range(-reach, reach + 1) if s), padded
    )
    return sums[:, :-1] / sums[:, -1:]


@once_per_batch
def place(batch: Batch) -> numpy.ndarray:
    index, size = batch.place_of_unit, batch.doc_sizes[batch.doc_of_unit]
    line = batch.line_of_unit
    opens = numpy.diff(line, prepend=-1) != 0
    closes = numpy.append(opens[1:], True)
    first_line = line == line[batch.doc_firsts[batch.doc_of_unit]]
    last_line = line == group_max(batch.doc_of_unit, line)
    several = ~(first_line & last_line)
    return numpy.column_stack(
        [
            index == 0,
            index == 1,
            index == size - 2,
            index == size - 1,
            (index + 0.5) / size,
            1 / (1 + index),
            1 / (size - index),
            numpy.log(numpy.minimum(size, 200)) / 3,
            opens & (index > 0),
            closes & (index < size - 1),
            opens & closes & several,
            first_line & several,
            last_line & several,
        ]
    )


def _word_at(batch: Batch, positions: numpy.ndarray) -> numpy.ndarray:
    # A unit may be white space only, and then has no word of its own.
    return numpy.append(batch.forms, numpy.uint64(0))[positions] * (batch.lengths > 0)


@once_per_batch
def shape(batch: Batch) -> numpy.ndarray:
    last = _word_at(batch, batch.stops - 1)
    marks = batch.cues.full_stop, *_FINAL_MARKS
    finals = [last == hash_name(mark) for mark in marks]
    inner = [_count_flagged(batch, batch.forms == hash_name(m)) for m in _INNER_MARKS]
    lengths = numpy.maximum(batch.lengths, 1)
    words = batch.lengths - _count_flagged(batch, batch.letters == 0)
    return numpy.column_stack(
        [
            *finals,
            ~numpy.any(finals, axis=0),
            *(numpy.minimum(count, 3) / 3 for count in inner),
            numpy.log(numpy.minimum(lengths, 100)) / 3,
            words / lengths,
            numpy.minimum(count_per_unit(batch, batch.letters) / (words + 1), 10) / 6,
        ]
    )


@once_per_batch
def marker_categories(batch: Batch) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Per category: whether a marker opens the unit, and whether one comes later."""
    firsts = batch.markers.firsts
    present = numpy.zeros((2, batch.size, len(batch.lexicon.categories)))
    later = (batch.place_of_word[firsts] >= OPENING_WORDS).astype("int64")
    present[later, batch.unit_of_word[firsts], batch.marker_categories] = 1
    return present[0], present[1]


@once_per_batch
def content_stems(batch: Batch) -> tuple[numpy.ndarray, numpy.ndarray]:
    """The distinct stems of each unit's longer words, as (units, stems) sorted by stem.

    Stems of different documents are different, and a stem's units are in order.
    """
    long = batch.letters >= batch.cues.min_content_letters
    runs = ngrams(batch, batch.stems, batch.cues.content_run, "content").spread()
    whole = (long.take(runs.firsts) & long.take(runs.stops - 1)).nonzero()[0]
    # With the unit in a hash's last bits, one plain sort orders by both.
    last_bits = numpy.uint64(2 ** batch.size.bit_length() - 1)
    pairs = runs.keys.take(whole) & ~last_bits | runs.rows.take(whole).view("uint64")
    pairs.sort()
    pairs = pairs[_opens(pairs)]
    units = (pairs & last_bits).view("int64")
    opens = _opens(pairs | last_bits) | _opens(batch.doc_of_unit.take(units))
    return units, opens.cumsum() - 1


def _opens(values: numpy.ndarray) -> numpy.ndarray:
    opens = numpy.ones(len(values), dtype=bool)
    opens[1:] = values[1:] != values[:-1]
    return opens


@once_per_batch
def shared_stems(batch: Batch) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Those of `content_stems` that several units have. Most are not."""
    units, stems = content_stems(batch)
    opens = numpy.append(_opens(stems), True)
    kept = (~(opens[:-1] & opens[1:])).nonzero()[0]
    return units.take(kept), opens.take(kept).cumsum() - 1


@once_per_batch
def topicality(batch: Batch) -> numpy.ndarray:
    """How much of a unit's vocabulary the rest of its document shares."""
    units, stems = shared_stems(batch)
    counts = numpy.bincount(stems)
    others = counts[stems] - 1
    first_unit = units[counts.cumsum() - counts][stems]
    last_unit = units[counts.cumsum() - 1][stems]
    size = batch.doc_sizes[batch.doc_of_unit[units]]
    follows = (numpy.diff(stems, prepend=-1) == 0) & (
        numpy.diff(units, prepend=-1) == 1
    )
    per_stem = [
        numpy.ones(len(units)),
        others / size,
        numpy.log1p(others) / numpy.log1p(size),
        (batch.place_of_unit[first_unit] == 0) & (first_unit != units),
        (batch.place_of_unit[last_unit] == size - 1) & (last_unit != units),
        first_unit == units,
        follows,
    ]
    totals = numpy.bincount(content_stems(batch)[0], minlength=batch.size) + 2
    shares = numpy.column_stack(
        [numpy.bincount(units, v, batch.size) / totals for v in per_stem]
    )
    central = shares[:, 1:3]
    relative = central / (group_max(batch.doc_of_unit, central) + 1e-6)
    return numpy.column_stack([2 * shares, relative])


@once_per_batch
def outline(batch: Batch) -> numpy.ndarray:
    """Where a unit's paragraph stands, under a title if the text has one."""
    docs, line = batch.doc_of_unit, batch.line_of_unit
    line_sizes = numpy.bincount(line)[line]
    unstopped = numpy.append(batch.letters, 0)[batch.stops - 1] > 0
    heading = (line_sizes == 1) & unstopped & (batch.doc_sizes[docs] > 3)
    titled = heading[batch.doc_firsts][docs]
    number = line - line[batch.doc_firsts][docs] - titled
    left = group_max(docs, line) - line
    closes = numpy.diff(line, append=-1) != 0
    units, stems = content_stems(batch)
    in_title = (
        numpy.bincount(stems, batch.place_of_unit[units] == 0)[stems] * titled[units]
    )
    shared = numpy.bincount(units, in_title, batch.size)
    shared = shared / (shared[batch.doc_firsts][docs] + 1) * (number >= 0)
    return numpy.column_stack(
        [
            heading,
            titled,
            *(number == n for n in range(-1, 3)),
            (number == 0) & closes,
            (number == 1) & closes,
            (left == 0) & (number > 0),
            left == 1,
            numpy.log(line_sizes),
            2 * shared,
            shared / (group_max(docs, shared) + 0.1),
        ]
    )


def normalized(vectors: numpy.ndarray) -> numpy.ndarray:
    return vectors / (numpy.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)


def likeness(batch: Batch, vectors: numpy.ndarray) -> numpy.ndarray:
    """How like a unit is to its text, its text's two ends and its neighbours."""
    docs, own = batch.doc_of_unit, normalized(vectors)
    firsts = batch.doc_firsts[docs]
    others = [
        normalized(group_mean(docs, own)),
        own[firsts] * (batch.place_of_unit > 0)[:, None],
        own[firsts + batch.doc_sizes[docs] - 1] * (batch.neighbour(1) >= 0)[:, None],
        *(shifted(batch, own, step) for step in (-1, 1)),
    ]
    cosines = numpy.column_stack([(own * other).sum(axis=1) for other in others])
    below_best = cosines - group_max(docs, cosines)
    return 5 * numpy.hstack([cosines - group_mean(docs, cosines), below_best[:, :2]])


def echo(batch: Batch, shares: numpy.ndarray, vectors: numpy.ndarray) -> numpy.ndarray:
    """How far the other units of its text say what a unit says, each by its share."""
    docs, own = batch.doc_of_unit, normalized(vectors)
    total = group_mean(docs, own * shares[:, None]) * batch.doc_sizes[docs, None]
    found = ((own * total).sum(axis=1) - shares) / (1.001 - shares)
    found -= group_mean(docs, found)
    return found / (numpy.sqrt(group_mean(docs, found**2)) + 0.02)
