"""Learners that are fitted in one go, wrapped as Thinc models.

A classifier's model maps `list[Units]` to one row of probabilities per unit, and
is initialised with `X=list[Units], Y=Gold`. It may have these attributes:

- "fit_once": it learns in `initialize`, and `update` has nothing to do.
- "explain": `(model, X, chosen columns) -> a list of Evidence per unit`.
- "bundled": the name of its bundled weights.
- "estimator": with a method `adapt(X, Y)`, it can go on from what it has learned.
  With `frozen()`, which gives a copy whose `explain` reads TextUnits, evidence is
  worked out only when it is read.
- "reads_tags": it learns from the Doc's own lemmas and tags.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy
import srsly
from thinc.api import Model, deserialize_attr, serialize_attr

from ..annotations import Evidence
from ..text.indexed import Units

CONTEXT = -1


class Gold(NamedTuple):
    """A classifier's training targets."""

    labels: tuple[str, ...]  # the names of the output columns
    classes: numpy.ndarray  # per unit: its column, or CONTEXT
    groups: numpy.ndarray  # per document: equal for versions of one text
    weights: numpy.ndarray | float = 1.0  # per document


class Estimator(ABC):
    """All that `fit` learns goes into `state`, as msgpack data or arrays."""

    state: dict[str, Any] | None = None

    @abstractmethod
    def fit(self, X: Any, Y: Any) -> dict[str, Any]:
        """Return the new state."""

    @abstractmethod
    def predict(self, X: Any) -> Any: ...

    def explain(
        self, X: Sequence[Units], chosen: numpy.ndarray
    ) -> list[list[Evidence]]:
        return [[] for _ in chosen]

    def set_state(self, state: dict[str, Any] | None) -> None:
        """Override this to build, from the state, what `predict` needs."""
        self.state = state

    def upgrade(self, lang: str) -> None:  # noqa: B027
        """Override this to add, after loading, what an older saved state lacks."""

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if not k.startswith("_")}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self.set_state(self.state)


def wrap_estimator(
    name: str, estimator: Estimator, layers: Sequence[Model] = (), **attrs: Any
) -> Model:
    attrs |= {"estimator": estimator, "fit_once": True, "explain": _explain}
    return Model(name, _forward, init=_init, layers=layers, attrs=attrs)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    if Y is not None:
        for layer in model.layers:
            layer.initialize()
        estimator = model.attrs["estimator"]
        estimator.set_state(estimator.fit(X, Y))


def _forward(model: Model, X: Any, is_train: bool) -> tuple[Any, Callable]:
    return model.attrs["estimator"].predict(X), lambda d_output: []


def _explain(
    model: Model, X: Sequence[Units], chosen: numpy.ndarray
) -> list[list[Evidence]]:
    return model.attrs["estimator"].explain(X, chosen)


@serialize_attr.register(Estimator)
def _serialize(_: Any, estimator: Estimator, name: str, model: Model) -> bytes:
    return srsly.msgpack_dumps(estimator.state)


@deserialize_attr.register(Estimator)
def _deserialize(
    estimator: Estimator, data: bytes, name: str, model: Model
) -> Estimator:
    estimator.set_state(srsly.msgpack_loads(data))
    return estimator
