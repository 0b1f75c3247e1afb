"""Evidence that is worked out when it is first read or saved, as most never is."""

import json
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any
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
    batch: list[ref[_Request]] = []
    edges = pairwise([0, *accumulate(len(units.bounds) for units in X)])
    return [
        _DeferredRows(_Request(explain, batch, units, chosen[first:stop]))
        for units, (first, stop) in zip(X, edges)
    ]


class _Request:
    """One document's. It is answered with the rest of its batch, which is faster."""

    def __init__(
        self, explain: Explainer, batch: list[Any], units: Units, chosen: list[int]
    ) -> None:
        self.explain, self.batch, self.chosen = explain, batch, chosen
        self.units = TextUnits(units.indexed, units.bounds)
        self.rows: Rows | None = None
        batch.append(ref(self))  # so a Doc that is kept doesn't keep the others' texts

    def answer(self) -> Rows:
        if self.rows is None:
            alive = [request for link in self.batch if (request := link())]
            chosen = [column for request in alive for column in request.chosen]
            X = [request.units for request in alive]
            rows = iter(self.explain(X, numpy.array(chosen, dtype="int64")))
            for request in alive:
                request.rows = [next(rows) for _ in request.chosen]
        assert self.rows is not None
        return self.rows


class _Placeholder:
    """For srsly's JSON encoder, which reads a list without calling its methods."""

    __slots__ = ("request", "row")

    def __init__(self, request: _Request, row: int) -> None:
        self.request, self.row = request, row

    def __json__(self) -> str:
        return json.dumps(self.request.answer()[self.row])


class _DeferredRows(list):
    """A list that fills itself before any use. Its copies are plain lists."""

    __slots__ = ("_request",)

    def __init__(self, request: _Request) -> None:
        list.extend(
            self, [_Placeholder(request, i) for i in range(len(request.chosen))]
        )
        self._request = request if request.chosen else None

    def fill(self) -> None:
        if (request := self._request) is not None:
            list.__setitem__(self, slice(None), request.answer())
            self._request = None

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
