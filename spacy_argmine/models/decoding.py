"""Choosing a document's labels together."""

from collections.abc import Sequence
from typing import Any

import numpy


def decode_stance(
    probabilities: numpy.ndarray, labels: Sequence[str], sizes: Any = None
) -> numpy.ndarray:
    """The likeliest labels under one rule: a text that argues has a thesis.

    `sizes` has each text's number of units, if there are several.
    """
    best = probabilities.argmax(axis=1)
    if "mcl" not in labels or not len(best):
        return best
    sizes = numpy.array([len(best)] if sizes is None else sizes)
    sizes = sizes[sizes > 0]
    firsts, thesis = sizes.cumsum() - sizes, labels.index("mcl")
    lacking = ~numpy.logical_or.reduceat(best == thesis, firsts)
    logs = numpy.log(probabilities.astype("float64") + 1e-12)
    losses = logs.max(axis=1, keepdims=True) - logs
    least = numpy.minimum.reduceat(losses[:, thesis], firsts)
    if "neut" in labels:
        neutral = labels.index("neut")
        calm = lacking & (numpy.add.reduceat(losses[:, neutral], firsts) <= least)
        best[calm.repeat(sizes)] = neutral
        lacking &= ~calm
    # In each text that still lacks one, the first unit that loses least by being it.
    nearest = numpy.flatnonzero(losses[:, thesis] == least.repeat(sizes))
    best[nearest[nearest.searchsorted(firsts[lacking])]] = thesis
    return best
