"""Logistic regressions over hashed bags, which share one table of features."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy
from thinc.api import NumpyOps

from ...errors import import_extra
from .features.bags import BITS, Bag, Terms, buckets_of

INNER_FOLDS = 5
UNKNOWN = -1
# With fewer, a feature that only one text has is still worth keeping.
_FEW_EXAMPLES, _FEW_TEXTS = 500, 50
_OPS: Any = NumpyOps()
# By a bucket's place in its cell, and the cell's bits: its feature's rank among them,
# from 1. Without a feature it is so low that the look-up gives the row of zeros.
_BITS_SET = numpy.arange(256) >> numpy.arange(8)[:, None] & 1
_RANKS = numpy.where(_BITS_SET, _BITS_SET.cumsum(axis=0), -(2**BITS)).ravel()


class Head(NamedTuple):
    """One yes-or-no question about each unit."""

    targets: numpy.ndarray  # per unit: 1, 0 or UNKNOWN
    strength: float  # the inverse of the regularisation
    families: int | None = None  # it reads only so many of the families of terms
    contrast: float = 0.0  # how much to favour features that one class uses more
    weights: numpy.ndarray | float = 1.0  # per unit, on top of the trainer's


class LinearHeads:
    """Fitted heads. Their state holds only the features that training saw."""

    def __init__(self, state: dict[str, Any]) -> None:
        order = state["buckets"].argsort(kind="stable")
        buckets = state["buckets"][order].astype("int64")
        count = len(buckets)
        # A table with an entry for each bucket would take 16 MB, and miss the cache.
        # A cell for eight has a bit for each, and the number of features before them.
        firsts = numpy.flatnonzero(numpy.diff(buckets >> 3, prepend=-1))
        bits = numpy.add.reduceat(1 << (buckets & 7), firsts)
        self._cells = numpy.zeros(2**BITS // 8, dtype="int32")
        self._cells[buckets[firsts] >> 3] = firsts << 8 | bits
        # A feature's weights lie together, so that one read of memory gets them all.
        # NumPy copies rows fastest whose size is a power of two.
        heads = len(state["bias"])
        self._weights = numpy.zeros(
            (count + 1, 1 << (heads - 1).bit_length()), "float32"
        )
        self._weights[1:, :heads] = numpy.transpose(state["weights"])[order]
        self._bias = numpy.array(state["bias"])

    def weights(self, bag: Bag) -> numpy.ndarray:
        """A row for each occurrence, and a column for each head."""
        return self._padded_weights(bag)[:, : len(self._bias)]

    def _padded_weights(self, bag: Bag) -> numpy.ndarray:
        buckets = buckets_of(bag.keys)
        cells = self._cells.take(buckets >> 3).astype("int64")
        rows = _RANKS.take((buckets & 7) << 8 | (cells & 255))
        rows += cells >> 8
        weights = self._weights.take(rows, axis=0, mode="clip")
        return weights if bag.picks is None else weights.take(bag.picks, axis=0)

    def logits(self, families: Sequence[Terms], size: int) -> numpy.ndarray:
        rows, parts = [numpy.arange(size)], [numpy.tile(self._bias, (size, 1))]
        for terms in families:
            if not len(all_rows := terms.bag.rows):
                continue
            # A unit's occurrences mostly stand together, and runs add up fast.
            opens = numpy.ones(len(all_rows) + 1, dtype=bool)
            numpy.not_equal(all_rows[1:], all_rows[:-1], out=opens[1:-1])
            edges = opens.nonzero()[0]
            own, lengths = all_rows.take(edges[:-1]), edges[1:] - edges[:-1]
            weights = self._padded_weights(terms.bag)
            sums = _OPS.reduce_sum(weights, lengths.astype("int32"))
            values = terms.value(numpy.bincount(own, lengths))[own, None]
            rows.append(own)
            parts.append(sums[:, : len(self._bias)] * values)
        own, columns = numpy.concatenate(rows), numpy.concatenate(parts).T
        return numpy.array([numpy.bincount(own, column, size) for column in columns]).T


class LinearTrainer:
    """Fits heads, and gives each unit the logits of heads that never saw its text."""

    def __init__(
        self, families: Sequence[Terms], groups: numpy.ndarray, weights: numpy.ndarray
    ) -> None:
        sparse = import_extra("scipy.sparse", "train")
        rows = numpy.concatenate([terms.bag.rows for terms in families])
        buckets = numpy.concatenate([terms.bag.buckets() for terms in families])
        values = numpy.concatenate([terms.values for terms in families])
        matrix = sparse.csr_matrix((values, (rows, buckets)), (len(groups), 2**BITS))
        counts = numpy.bincount(matrix.indices, minlength=2**BITS)
        by_text = sparse.csr_matrix(
            (values, (groups[rows], buckets)), (groups.max(initial=0) + 1, 2**BITS)
        )
        texts = numpy.bincount(by_text.indices, minlength=2**BITS)
        plenty = (
            len(groups) >= _FEW_EXAMPLES and len(set(groups.tolist())) >= _FEW_TEXTS
        )
        self.buckets = numpy.flatnonzero(texts > plenty)
        self.matrix = matrix[:, self.buckets]
        rarity = 1 + numpy.log((1 + len(groups)) / (1 + counts[self.buckets]))
        self.rarity = (
            rarity / rarity[self.matrix.indices].mean() if len(rarity) else rarity
        )
        first_family = numpy.zeros(2**BITS, dtype="int8")
        for number, terms in reversed(list(enumerate(families))):
            first_family[terms.bag.buckets()] = number
        self.family = first_family[self.buckets]
        self.folds = groups % INNER_FOLDS
        self.weights = weights

    def fit(self, heads: Sequence[Head]) -> dict[str, Any]:
        everything = numpy.ones(len(self.folds), dtype=bool)
        weights, bias = zip(*(self._fit_head(head, everything) for head in heads))
        return {
            "buckets": self.buckets.astype("uint32"),
            "weights": numpy.array(weights, dtype="float16"),
            "bias": list(bias),
        }

    def held_out_logits(self, heads: Sequence[Head]) -> numpy.ndarray:
        logits = numpy.zeros((len(self.folds), len(heads)))
        for fold in numpy.unique(self.folds):
            held_out = self.folds == fold
            matrix = self.matrix[held_out]
            for column, head in enumerate(heads):
                weights, bias = self._fit_head(head, ~held_out)
                logits[held_out, column] = matrix @ weights + bias
        return logits

    def _fit_head(
        self, head: Head, allowed: numpy.ndarray
    ) -> tuple[numpy.ndarray, float]:
        rows = allowed & (head.targets != UNKNOWN)
        targets, matrix = head.targets[rows], self.matrix[rows]
        if len(set(targets.tolist())) < 2:
            odds = (1 + (targets == 1).sum()) / (1 + (targets == 0).sum())
            return numpy.zeros(len(self.buckets)), float(numpy.log(odds))
        scale = self.rarity * (head.families is None or self.family < head.families)
        weights = (self.weights * head.weights)[rows]
        if head.contrast:
            scale = scale * _contrast(matrix, targets, weights) ** head.contrast
        matrix.data *= scale[matrix.indices]
        matrix.eliminate_zeros()
        learner = import_extra("sklearn.linear_model", "train").LogisticRegression(
            # With few examples, the same penalty would leave every weight near zero.
            C=head.strength * max(1.0, _FEW_EXAMPLES / len(targets)),
            solver="liblinear",
            dual=True,
            tol=0.05,
            max_iter=1000,
            random_state=0,
        )
        learner.fit(matrix, targets, sample_weight=weights)
        return learner.coef_[0] * scale, float(learner.intercept_[0])


def _contrast(
    matrix: Any, targets: numpy.ndarray, weights: numpy.ndarray
) -> numpy.ndarray:
    """How unevenly the two classes use each feature; 1 on average."""
    present = matrix.sign().T
    yes, no = (present @ (weights * (targets == value)) for value in (1, 0))
    share = yes.sum() / (yes.sum() + no.sum() + 1e-9)
    share = min(max(share, 0.01), 0.99)
    ratio = 0.2 + abs(numpy.log((yes / share + 4) / (no / (1 - share) + 4)))
    return ratio / ratio[matrix.indices].mean() if matrix.nnz else ratio


def sigmoid(logits: numpy.ndarray) -> numpy.ndarray:
    return 0.5 + 0.5 * numpy.tanh(logits / 2)
