"""Evidence that is worked out when it is first read or saved, as most never is."""

import json
from collections.abc import Callable, Sequence
from itertools import islice
from threading import Lock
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
    batch, columns = _Batch(explain), iter(chosen)
    return [
        _DeferredRows(
            batch, TextUnits(x.indexed, x.bounds), list(islice(columns, len(x.bounds)))
        )
        if x.bounds
        else []
        for x in X
    ]


class _Batch:
    """Documents whose evidence is worked out together, which is faster."""

    def __init__(self, explain: Explainer) -> None:
        self._explain, self._lock = explain, Lock()
        # Weak, so that a Doc that is kept keeps no other text.
        self.members: list[ref[_DeferredRows]] = []

    def work_out(self) -> None:
        with self._lock:  # another thread may have done it meanwhile
            alive = (rows for link in self.members if (rows := link()) is not None)
            if due := [(rows, job) for rows in alive if (job := rows.job)]:
                chosen = numpy.array([c for _, job in due for c in job.chosen])
                found = iter(self._explain([job.units for _, job in due], chosen))
                for rows, job in due:
                    rows.found = list(islice(found, len(job.chosen)))
                    rows.job = None


class _Job(NamedTuple):
    batch: _Batch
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

    def __init__(self, batch: _Batch, units: TextUnits, chosen: list[int]) -> None:
        self.job: _Job | None = _Job(batch, units, chosen)
        link = ref(self)
        super().__init__([_Placeholder(link, i) for i in range(len(chosen))])
        batch.members.append(link)

    def answer(self) -> Rows:
        """The rows. The list stays as it is, since an encoder may be reading it."""
        if (job := self.job) is not None:
            job.batch.work_out()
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


# Every method of a list, but for those that read no item.
for _name in vars(list).keys() - {
    *("__new__", "__init__", "__getattribute__", "__class_getitem__", "__doc__"),
    *("__hash__", "__len__", "__sizeof__"),
}:
    setattr(_DeferredRows, _name, _filling(getattr(list, _name)))
