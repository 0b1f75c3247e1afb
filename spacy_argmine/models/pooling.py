"""A vector for each unit, from a `transformer` component. This imports torch."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy
from spacy_transformers.data_classes import TransformerData
from spacy_transformers.layers import TransformerListener
from thinc.api import Model, to_numpy
from transformers.utils import ModelOutput

from ..text.view import Units, snap_to_tokens


def pool_units(upstream: str, pooling: str) -> Model:
    layers = [TransformerListener(upstream)]
    return Model("pool_units", _forward, layers=layers, attrs={"pooling": pooling})


def _forward(model: Model, X: Sequence[Units], is_train: bool) -> tuple[Any, Callable]:
    docs = [units.doc for units in X]
    # The listener would answer with zeros.
    if not is_train and any(doc._.trf_data is None for doc in docs):
        raise ValueError(
            "This model reads the output of the 'transformer' component, which has "
            "not run. Put it earlier in the pipeline, and don't disable it."
        )
    doc_data, backprop_listener = model.layers[0](docs, is_train)
    vectors = model.ops.alloc2f(
        sum(len(units.bounds) for units in X), model.layers[0].get_dim("nO")
    )
    read, first = [], 0
    for units, data in zip(X, doc_data):
        if "last_hidden_state" in data.model_output:
            states = data.model_output["last_hidden_state"].reshape(-1, data.width)
            found = _pieces(units, data, model.attrs["pooling"])
            rows = {first + i: pieces for i, pieces in enumerate(found) if len(pieces)}
            for row, pieces in rows.items():
                vectors[row] = states[pieces].mean(axis=0)
            read.append((data, rows))
        first += len(units.bounds)

    def backprop(d_vectors: Any) -> list:
        gradients = []
        for data, rows in read:
            shape = data.model_output["last_hidden_state"].shape
            d_states = model.ops.alloc2f(shape[0] * shape[1], shape[2])
            for row, pieces in rows.items():
                d_states[pieces] += d_vectors[row] / len(pieces)
            output = ModelOutput(last_hidden_state=d_states.reshape(shape))
            gradients.append(TransformerData(data.wordpieces, output, data.align))
        backprop_listener(gradients)
        return []

    return vectors, backprop


def _pieces(units: Units, data: TransformerData, pooling: str) -> list[numpy.ndarray]:
    """The rows of the encoder's output that stand for each unit."""
    if len(data.align.lengths) > len(units.doc):
        raise ValueError(
            "The Doc's tokens have changed since the 'transformer' component ran. Put "
            "components that merge tokens, such as merge_entities, before it."
        )
    aligned = to_numpy(data.align.data).ravel()
    ends = numpy.pad(to_numpy(data.align.lengths).cumsum(), (1, 0))
    ranges = numpy.minimum(snap_to_tokens(units.doc, units.bounds), len(ends) - 1)
    pieces = [numpy.unique(aligned[ends[first] : ends[stop]]) for first, stop in ranges]
    if pooling == "mean":
        return pieces
    ids = to_numpy(data.wordpieces.input_ids).ravel()
    openings = numpy.flatnonzero(ids == ids[0])
    return [numpy.unique(openings[openings.searchsorted(p, "right") - 1]) for p in pieces]
