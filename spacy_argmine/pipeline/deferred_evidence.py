"""Evidence that is worked out when it is first read or saved, as most never is."""

import json
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple
from weakref import ref

import numpy

from ..annotations import Evidence
from ..text.indexed import TextUnits, Units

Rows = list[list[Evidence]]
Explainer = Callable[[Sequence[TextUnits], numpy.ndarray], Rows]


def deferred_evidence(
    explain: Explainer, X: Sequence[Units], chosen: list[int]
) -> list[Rows]:
    """For each document, a list with a row for each unit. It needs no Doc to fill."""
    batch: list[ref[_DeferredRows]] = []
    edges = pairwise([0, *accumulate(len(units.bounds) for units in X)])
    return [
        _DeferredRows(_Job(explain, batch, TextUnits(x.indexed, x.bounds), chosen[a:b]))
        if x.bounds
        else []
        for x, (a, b) in zip(X, edges)
    ]


class _Job(NamedTuple):
    explain: Explainer
    batch: "list[ref[_DeferredRows]]"  # weak, so a Doc that is kept keeps no other text
    units: TextUnits
    chosen: list[int]


class _Placeholder:
    """For srsly's JSON encoder, which reads a list without calling its methods."""

    def __init__(self, rows: Any) -> None:
        self.rows = rows

    def __json__(self) -> str:
        """Asked only for the first row, since reading that fills in the others."""
        return json.dumps(self.rows()[0])


class _DeferredRows(list):
    """A list that fills itself before any use. Its copies are plain lists."""

    def __init__(self, job: _Job) -> None:
        self.job: _Job | None = job
        # It must outlive its place in the list, as the encoder only borrows it.
        self._placeholder = _Placeholder(ref(self))
        super().__init__([self._placeholder] * len(job.chosen))
        job.batch.append(ref(self))

    def fill(self) -> None:
        """With the rest of its batch, which is faster than one by one."""
        if (own := self.job) is None:
            return
        alive = (rows for link in own.batch if (rows := link()) is not None)
        due = [(rows, job) for rows in alive if (job := rows.job)]
        chosen = numpy.array([c for _, job in due for c in job.chosen], dtype="int64")
        found = iter(own.explain([job.units for _, job in due], chosen))
        for rows, job in due:
            list.__setitem__(rows, slice(None), [next(found) for _ in job.chosen])
            rows.job = None

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return list, (self.copy(),)

    def __radd__(self, other: list) -> list:
        return other + self.copy()


def _filling(method: Callable) -> Callable:
    def call(*args: Any, **kwargs: Any) -> Any:
        for arg in args:
            if isinstance(arg, _DeferredRows):
                arg.fill()
        return method(*args, **kwargs)

    return call


for _name in vars(list).keys() - {
    *("__new__", "__init__", "__getattribute__", "__class_getitem__", "__doc__"),
    *("__hash__", "__len__", "__sizeof__"),
}:
    setattr(_DeferredRows, _name, _filling(getattr(list, _name)))
