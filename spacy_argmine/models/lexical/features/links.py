"""Features of a possible relation between two units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy

from ....text.indexed import Units
from ..network import Columns, Repeated, group_softmax
from . import profile
from .bags import Bag, Terms, damped, each, join, marker_bags, mix, ngrams, opening
from .batch import Batch, hash_name

# A unit may attach to so many arguing units on either side, or to the nearest thesis.
# The bound keeps a long text's cost linear.
REACH_BACK, REACH_AHEAD = 6, 3
_DISTANCES = (-5, -3, -2, -1, 1, 2, 3)


class Argument(NamedTuple):
    """One document's units with their stance labels."""

    units: Units
    labels: list[str]


class Pairs:
    """The candidate relations of a batch whose units all argue, sorted by source."""

    def __init__(self, batch: Batch, labels: Sequence[str], openers: bool) -> None:
        """With `openers`, a unit may also attach to the first of its paragraph."""
        self.batch = batch
        self.thesis = numpy.array([label == "mcl" for label in labels], dtype=bool)
        self.opposes = numpy.array([label == "opp" for label in labels], dtype=bool)
        index, last = numpy.arange(batch.size), batch.size - 1
        before = numpy.maximum.accumulate(numpy.where(self.thesis, index, -1))
        after = numpy.minimum.accumulate(
            numpy.where(self.thesis, index, last + 1)[::-1]
        )[::-1]
        steps = [step for step in range(-REACH_BACK, REACH_AHEAD + 1) if step]
        opener = batch.line_of_unit.searchsorted(batch.line_of_unit)
        far = openers & (index - opener > REACH_BACK) & (opener != before)
        options = numpy.column_stack(
            [
                numpy.where(far, opener, -1),
                numpy.where(index - before > REACH_BACK, before, -1),
                index[:, None] + steps,
                numpy.where(after - index > REACH_AHEAD, after, -1),
            ]
        )
        docs = batch.doc_of_unit
        valid = (options >= 0) & (options <= last) & ~self.thesis[:, None]
        valid &= docs[options.clip(0, last)] == docs[:, None]
        self.sources, self.targets = valid.nonzero()[0], options[valid]
        self.nearest_thesis = (self.targets == before[self.sources]) | (
            self.targets == after[self.sources]
        )
        self.attacks = self.opposes[self.sources] != self.opposes[self.targets]
        # Which of mcl, pro and opp the two ends are, as a number from 0 to 5.
        roles = numpy.where(self.thesis, 0, 1 + self.opposes)
        self.kinds = 3 * self.opposes[self.sources] + roles[self.targets]
        self.distances = numpy.searchsorted(_DISTANCES, self.targets - self.sources)

    def __len__(self) -> int:
        return len(self.sources)

    def between(self, flags: numpy.ndarray) -> numpy.ndarray:
        """How many flagged units stand between the two ends."""
        counts = numpy.append(0, flags.cumsum())
        ends = self.sources, self.targets
        return counts[numpy.maximum(*ends)] - counts[numpy.minimum(*ends) + 1]


def pair_terms(pairs: Pairs) -> list[Terms]:
    """The cues of either end, each joined with the shape of the relation."""
    batch = pairs.batch
    markers, categories = marker_bags(batch)
    early = batch.place_of_word[markers.firsts] < profile.OPENING_WORDS
    cues = join(
        [
            markers,
            categories.select(early),
            opening(batch, batch.forms, 1, "opening"),
            opening(batch, batch.endings, 2, "opening endings"),
        ]
    )
    cues = cues.take(cues.rows.argsort(kind="stable"))
    step = (pairs.targets - pairs.sources).clip(-2, 2) + 2
    shape = mix(
        numpy.full(len(pairs), hash_name("shape"), "uint64"), step * 6 + pairs.kinds
    )
    rows = numpy.arange(len(pairs))
    source, target = (
        _cues_of(cues, pairs.sources, batch),
        _cues_of(cues, pairs.targets, batch),
    )
    return [
        each(Bag(rows, shape, rows, rows), 1.0),
        each(source.salted("source step").salted(step[source.rows]), 0.3),
        each(source.salted("source kind").salted(pairs.kinds[source.rows]), 0.3),
        each(
            target.salted("target").salted((step * 2 + pairs.attacks)[target.rows]), 0.2
        ),
    ]


def unit_terms(batch: Batch) -> list[Terms]:
    """The words that tell a main point and an example."""
    return [
        damped(ngrams(batch, batch.stems, 1, "stem"), 0.7),
        damped(ngrams(batch, batch.stems, 2, "stems"), 0.6),
        each(
            join(opening(batch, batch.forms, n, f"opening {n}") for n in (1, 2)), 0.25
        ),
    ]


def point_features(
    pairs: Pairs, beliefs: numpy.ndarray, vectors: numpy.ndarray | None
) -> Columns:
    """`beliefs` say of each unit whether it is a main point, and whether an example."""
    batch, sources, targets = pairs.batch, pairs.sources, pairs.targets
    lines = batch.line_of_unit
    unit = numpy.column_stack(
        [
            beliefs,
            beliefs - profile.group_max(lines, beliefs),
            beliefs - profile.group_mean(batch.doc_of_unit, beliefs),
            numpy.diff(lines, append=-1) != 0,
            numpy.log(numpy.bincount(lines))[lines],
            profile.group_max(lines, pairs.thesis),
            numpy.log(batch.doc_sizes[batch.doc_of_unit]),
        ]
    )
    # A network of one layer can't multiply, and most of this matters only for a thesis.
    to_thesis = pairs.thesis[targets][:, None]
    columns: Columns = [
        Repeated(unit, sources),
        Repeated(unit, targets),
        unit[sources] * to_thesis,
    ]
    if vectors is not None:
        own = profile.normalized(vectors)
        cosines = 5 * numpy.einsum("ij,ij->i", own[sources], own[targets])
        columns += [cosines, cosines - profile.group_max(sources, cosines)]
    return columns


def _cues_of(cues: Bag, units: numpy.ndarray, batch: Batch) -> Bag:
    """Row i gets the cues of `units[i]`."""
    counts = numpy.bincount(cues.rows, minlength=batch.size)
    rows, picked = profile.ranges(counts.cumsum()[units] - counts[units], counts[units])
    return cues.take(picked)._replace(rows=rows)


def pair_features(pairs: Pairs, logits: numpy.ndarray) -> Columns:
    batch, sources, targets = pairs.batch, pairs.sources, pairs.targets
    shape, lines = profile.shape(batch), batch.line_of_unit
    ends_sentence = 1 - shape[:, 3:6].sum(axis=1)
    sentences = ends_sentence.cumsum() - ends_sentence
    overlap = _shared_stems(pairs)
    scores = numpy.column_stack([logits[:, 0], overlap])
    turns = numpy.diff(pairs.opposes, prepend=False)
    shares = group_softmax(pairs.sources, logits[:, 0])
    leanings = _leanings(pairs, shares)
    sides = numpy.column_stack([leanings, pairs.thesis, pairs.opposes])
    unit = numpy.column_stack(
        [
            batch.place_of_unit == 0,
            batch.neighbour(1) < 0,
            numpy.diff(lines, prepend=-1) != 0,
            shape[:, [1, 3, 14]],
            turns & (batch.place_of_unit > 0),
            profile.topicality(batch)[:, [0, 6]],
            profile.marker_categories(batch)[0],
            leanings,
        ]
    )
    around = [profile.shifted(batch, sides, step) for step in (-1, 1)]
    return [
        logits,
        overlap,
        scores - profile.group_max(sources, scores),
        numpy.eye(6)[pairs.kinds],
        numpy.eye(len(_DISTANCES) + 1)[pairs.distances],
        numpy.log(abs(targets - sources).clip(1, 20)),
        pairs.nearest_thesis,
        lines[sources] == lines[targets],
        sentences[sources] == sentences[targets],
        *(
            pairs.between(flags) > 0
            for flags in (pairs.thesis, pairs.opposes, ~pairs.opposes)
        ),
        Repeated(unit, sources),
        Repeated(unit, targets),
        shares,
        Repeated(numpy.hstack(around), sources),
    ]


def _leanings(pairs: Pairs, shares: numpy.ndarray) -> numpy.ndarray:
    """Per unit, by the first stage: where it attaches, and how much attaches to it."""
    sources, targets, size = pairs.sources, pairs.targets, pairs.batch.size
    kinds = pairs.thesis[targets], targets == sources - 1, targets == sources + 1
    outgoing = [numpy.bincount(sources, shares * kind, size) for kind in kinds]
    incoming = numpy.minimum(numpy.bincount(targets, shares, size), 4)
    return numpy.column_stack([*outgoing, incoming])


def _shared_stems(pairs: Pairs) -> numpy.ndarray:
    """The words that the two ends share; those that few other units have count most."""
    units, stems = profile.shared_stems(pairs.batch)
    size = pairs.batch.size
    known = stems * size + units  # sorted, as content_stems promises
    counts, spread = numpy.bincount(units, minlength=size), numpy.bincount(stems)
    by_unit = stems[units.argsort(kind="stable")]
    rows, picked = profile.ranges(
        (counts.cumsum() - counts)[pairs.sources], counts[pairs.sources]
    )
    wanted = by_unit[picked] * size + pairs.targets[rows]
    found = numpy.append(known, -1)[known.searchsorted(wanted)] == wanted
    weights = found / (spread[by_unit[picked]] - 1)
    return numpy.log1p(numpy.bincount(rows, weights, len(pairs)))
