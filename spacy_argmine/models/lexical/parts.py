"""Reading a long text in parts, so that a model's arrays stay small."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import accumulate, chain, pairwise
from typing import Any, TypeVar

import numpy

from ...text.indexed import Units

PART_CHARS = 200_000
# The stance model reads a longer text in passages, since a book may argue in one
# chapter only.
_PASSAGE_UNITS = 150

Method = TypeVar("Method", bound=Callable[..., Any])


def split_passages(X: Sequence[Units]) -> tuple[list[Units], list[int]]:
    """Even runs of units, none empty, and the document that each is from."""
    passages, origins = [], []
    for number, units in enumerate(X):
        text, bounds = units
        if 0 < len(bounds) <= _PASSAGE_UNITS:
            passages.append(units)
            origins.append(number)
            continue
        count = -(-len(bounds) // _PASSAGE_UNITS)
        cuts = [len(bounds) * i // max(count, 1) for i in range(count + 1)]
        passages += [type(units)(text, bounds[a:b]) for a, b in pairwise(cuts)]
        origins += [number] * count
    return passages, origins


def parts_of(X: Sequence[Units]) -> Iterator[slice]:
    """Runs of whole items, each of at most PART_CHARS characters or else one item."""
    first = size = 0
    for number, (_, bounds) in enumerate(X):
        chars = bounds[-1][1] - bounds[0][0] if bounds else 0
        if size and size + chars > PART_CHARS:
            yield slice(first, number)
            first, size = number, 0
        size += chars
    yield slice(first, len(X))


def in_parts(method: Method) -> Method:
    """For a method whose result, and each argument after X, has a row per unit."""

    @wraps(method)
    def run(self: Any, X: Sequence[Units], *columns: numpy.ndarray) -> Any:
        passages = split_passages(X)[0]
        parts = list(parts_of(passages))
        if len(parts) == 1:
            return method(self, X, *columns)
        rows = [0, *accumulate(len(units.bounds) for units in passages)]
        results = [
            method(
                self, passages[p], *(c[rows[p.start] : rows[p.stop]] for c in columns)
            )
            for p in parts
        ]
        if isinstance(results[0], list):
            return list(chain.from_iterable(results))
        return numpy.concatenate(results)

    return run  # type: ignore[return-value]
