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

    __slots__ = ("number", "rows")

    def __init__(self, rows: Any, number: int) -> None:
        self.rows, self.number = rows, number

    def __json__(self) -> str:
        return json.dumps(self.rows().answer()[self.number])


class _DeferredRows(list):
    """A list that fills itself before any use. Its copies are plain lists."""

    found: Rows
    is_filled = False

    def __init__(self, job: _Job) -> None:
        self.job: _Job | None = job
        link = ref(self)
        super().__init__([_Placeholder(link, i) for i in range(len(job.chosen))])
        job.batch.append(link)

    def answer(self) -> Rows:
        """Worked out with the rest of its batch, which is faster than one by one."""
        if (own := self.job) is not None:
            alive = (rows for link in own.batch if (rows := link()) is not None)
            due = [(rows, job) for rows in alive if (job := rows.job)]
            chosen = numpy.array([c for _, job in due for c in job.chosen])
            found = iter(own.explain([job.units for _, job in due], chosen))
            for rows, job in due:
                rows.found = [next(found) for _ in job.chosen]
                rows.job = None
        return self.found

    def fill(self) -> None:
        if not self.is_filled:
            super().__setitem__(slice(None), self.answer())
            self.is_filled = True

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
