"""Small networks over dense features, trained in one go and averaged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy
from thinc.api import Adam, Dropout, Linear, Model, NumpyOps, Relu, chain

# Thinc's own BLIS rounds alike in any batch, and starts no threads.
_OPS: Any = NumpyOps()
_BATCH_SIZE = 256
_MIN_STEPS = 300
# With fewer rows the weights decay faster, up to so many times.
_MANY_ROWS, _MOST_DECAY = 16_000, 6

# From a batch's logits and its row numbers to the gradient of the loss.
Loss = Callable[[numpy.ndarray, numpy.ndarray], numpy.ndarray]


class Repeated(NamedTuple):
    """The features `table[rows]`."""

    table: numpy.ndarray
    rows: numpy.ndarray | None


# Each is one feature of every row, or a table of several.
Columns = list[numpy.ndarray | Repeated]


def _as_repeated(column: numpy.ndarray | Repeated) -> Repeated:
    if isinstance(column, Repeated):
        return column
    return Repeated(column if column.ndim > 1 else column[:, None], None)


def stacked(columns: Columns) -> numpy.ndarray:
    tables = map(_as_repeated, columns)
    return numpy.hstack([t if rows is None else t[rows] for t, rows in tables])


def _layers(inputs: int, width: int, outputs: int) -> tuple[Model, Model]:
    layers = Relu(width, inputs), Linear(outputs, width)
    for layer in layers:
        layer.ops = _OPS
    return layers


class Network:
    """Its state has the members side by side, as one wider network."""

    def __init__(self, state: dict[str, Any]) -> None:
        self._hidden, self._hidden_bias, self._output, self._output_bias = (
            numpy.array(numpy.transpose(state[name]), "float32", order="C")
            for name in ("hidden", "hidden_bias", "output", "output_bias")
        )

    def __call__(self, features: numpy.ndarray) -> numpy.ndarray:
        return self._outputs(_product(features, self._hidden))

    def of_columns(self, columns: Columns) -> numpy.ndarray:
        """The same as for `stacked(columns)`. A row that is repeated is weighed once."""
        parts: dict[int, tuple[Any, list[numpy.ndarray], list[int]]] = {}
        end = 0
        for table, rows in map(_as_repeated, columns):
            _, tables, inputs = parts.setdefault(id(rows), (rows, [], []))
            tables.append(table)
            inputs += range(end, end := end + table.shape[1])
        hidden: Any = 0
        for rows, tables, inputs in parts.values():
            features = numpy.hstack(tables, dtype="float32")
            product = _product(features, self._hidden.take(inputs, axis=1))
            hidden += product if rows is None else product.take(rows, axis=0)
        return self._outputs(hidden)

    def _outputs(self, hidden: numpy.ndarray) -> numpy.ndarray:
        # Not with Thinc's layers, whose ReLU takes half as long as the product.
        hidden += self._hidden_bias
        numpy.maximum(hidden, 0, out=hidden)
        return numpy.einsum("ij,kj->ik", hidden, self._output) + self._output_bias


def _product(features: numpy.ndarray, weights: numpy.ndarray) -> numpy.ndarray:
    return _OPS.gemm(numpy.ascontiguousarray(features, "float32"), weights, trans2=True)


def softmax(logits: numpy.ndarray) -> numpy.ndarray:
    return _OPS.softmax(logits.astype("float64"))


def group_softmax(groups: numpy.ndarray, scores: numpy.ndarray) -> numpy.ndarray:
    """Each row's share of its group. A group's rows stand together."""
    firsts = numpy.flatnonzero(numpy.diff(groups, prepend=-1))
    sizes = numpy.diff(firsts, append=len(groups))
    scores = scores.astype("float64")
    powers = numpy.exp(scores - numpy.maximum.reduceat(scores, firsts).repeat(sizes))
    return powers / numpy.add.reduceat(powers, firsts).repeat(sizes)


def fit_classifier(
    features: numpy.ndarray, classes: numpy.ndarray, weights: numpy.ndarray, **size: Any
) -> dict[str, Any]:
    """A logit for each class."""
    truth = numpy.eye(classes.max() + 1)[classes]
    weights = weights[:, None] / weights.mean()

    def loss(logits: numpy.ndarray, rows: numpy.ndarray) -> numpy.ndarray:
        return (softmax(logits) - truth[rows]) * weights[rows] / len(rows)

    return _fit(features, numpy.arange(len(classes)), truth.shape[1], loss, **size)


def fit_ranker(
    features: numpy.ndarray,
    groups: numpy.ndarray,
    right: numpy.ndarray,
    weights: numpy.ndarray,
    **size: Any,
) -> dict[str, Any]:
    """One score, by which the `right` rows of each group come first in it.

    `right` is zero for a wrong row, and may weigh the others.
    """
    truth = right / numpy.bincount(groups, right)[groups]
    weights = weights / weights.mean()

    def loss(logits: numpy.ndarray, rows: numpy.ndarray) -> numpy.ndarray:
        errors = group_softmax(groups[rows], logits[:, 0]) - truth[rows]
        return (errors * weights[rows] / truth[rows].sum())[:, None]

    return _fit(features, groups, 1, loss, **size)


def _batches(groups: numpy.ndarray, epochs: int, seed: int) -> Iterator[numpy.ndarray]:
    """The rows of whole groups, in a new order each epoch."""
    random = numpy.random.default_rng(seed)
    count = -(-len(groups) // _BATCH_SIZE)
    for _ in range(max(epochs, _MIN_STEPS // count)):
        places = random.permutation(groups.max() + 1)[groups]
        order = places.argsort(kind="stable")
        cuts = places[order].searchsorted(places[order[::_BATCH_SIZE]])
        yield from numpy.split(order, numpy.unique(cuts)[1:])


def _fit(
    features: numpy.ndarray,
    groups: numpy.ndarray,
    outputs: int,
    loss: Loss,
    *,
    width: int = 16,
    members: int = 3,
    epochs: int = 6,
    dropout: float = 0.2,
    decay: float = 0.5,
) -> dict[str, Any]:
    mean = features.mean(axis=0)
    # The floor keeps a rare feature from being blown up.
    spread = numpy.maximum(features.std(axis=0), 0.3)
    scaled = ((features - mean) / spread).astype("float32")
    decay *= min(max(_MANY_ROWS / len(features), 1), _MOST_DECAY)
    trained = []
    for seed in range(members):
        with _seeded(seed):
            layers = _layers(scaled.shape[1], width, outputs)
            model: Model = chain(Dropout(dropout), *layers)
            model.layers[0].ops = _OPS
            model.initialize(scaled[:1])
            batches = list(_batches(groups, epochs, seed))
            optimizer = Adam(L2=decay, use_averages=False)
            for step, rows in enumerate(batches):
                optimizer.learn_rate = 0.004 * (1 - step / len(batches))
                logits, backprop = model.begin_update(scaled[rows])
                backprop(loss(logits, rows).astype("float32"))
                model.finish_update(optimizer)
        trained.append([layer.get_param(name) for layer in layers for name in "Wb"])
    hidden, hidden_bias, output, output_bias = zip(*trained)
    slopes = numpy.vstack(hidden).T / spread[:, None]
    return {
        "hidden": slopes.astype("float32"),
        "hidden_bias": (numpy.hstack(hidden_bias) - mean @ slopes).astype("float32"),
        "output": numpy.hstack(output).T / members,
        "output_bias": numpy.mean(output_bias, axis=0),
    }


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Thinc draws from NumPy's global generator, which the caller may be using."""
    before = numpy.random.get_state()
    numpy.random.seed(seed)
    try:
        yield
    finally:
        numpy.random.set_state(before)
