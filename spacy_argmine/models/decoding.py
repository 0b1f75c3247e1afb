"""Choosing a document's labels together."""

from collections.abc import Sequence

import numpy


def decode_stance(probabilities: numpy.ndarray, labels: Sequence[str]) -> numpy.ndarray:
    """The likeliest labels under one rule: a text that argues has a thesis."""
    best = probabilities.argmax(axis=1)
    if "mcl" not in labels or labels.index("mcl") in best or not len(best):
        return best
    thesis = labels.index("mcl")
    logs = numpy.log(probabilities.astype("float64") + 1e-12)
    losses = logs.max(axis=1, keepdims=True) - logs
    if "neut" in labels:
        neutral = labels.index("neut")
        if losses[:, neutral].sum() <= losses[:, thesis].min():
            return numpy.full_like(best, neutral)
    best[losses[:, thesis].argmin()] = thesis
    return best
