"""Bagging for two classes and sparse counts, quick enough for the paper's grid.

scikit-learn reads all of a node's rows again for each split, and these trees are over
a hundred splits deep, so the grid would take it hours. Here a split counts only its
smaller side, and gets the other by subtraction. The splits are the same: the best by
Gini impurity, until every leaf is pure, with ties broken at random.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy
from scipy import sparse

from spacy_argmine.models.papers.learners import Bagging, Params, State


class Node(NamedTuple):
    share: float  # of the second class
    feature: int = 0
    threshold: float = 0.0
    children: tuple[int, int] = (-1, -1)


class Splits:
    """Every question "is this count over that number?", and the rows that say yes."""

    def __init__(self, X: Any) -> None:
        over = sparse.hstack([level < X for level in range(int(X.max()))], "csc")
        asked = numpy.flatnonzero(numpy.diff(over.indptr))
        self.levels, self.features = numpy.divmod(asked, X.shape[1])
        by_split, by_row = over[:, asked], over[:, asked].tocsr()
        self.rows = numpy.split(by_split.indices.astype(int), by_split.indptr[1:-1])
        self.of_row = numpy.split(by_row.indices.astype(int), by_row.indptr[1:-1])
        self._lengths = numpy.diff(by_row.indptr)

    def counts(self, rows: Any, y: Any, weights: Any) -> Any:
        """For each class and split, the weight of those `rows` that say yes."""
        size, lengths = len(self.rows), self._lengths[rows]
        cells = numpy.concatenate([self.of_row[row] for row in rows.tolist()])
        cells += (y[rows] * size).repeat(lengths)
        sums = numpy.bincount(cells, weights[rows].repeat(lengths), 2 * size)
        return sums.reshape(2, size).astype("float32")


def grow(splits: Splits, y: Any, weights: Any, random: Any) -> list[Node]:
    luck = random.uniform(1, 1 + 1e-5, len(splits.rows)).astype("float32")
    rows = numpy.flatnonzero(weights)
    nodes, todo = [Node(0.0)], [(0, rows, splits.counts(rows, y, weights))]
    while todo:
        number, rows, counts = todo.pop()
        first, second = numpy.bincount(y[rows], weights[rows], 2).tolist()
        nodes[number] = leaf = Node(second / (first + second))
        if not first or not second:
            continue
        said_yes = counts[0] + counts[1]
        sizes = said_yes * (first + second - said_yes)
        gains = (counts[0] * second - counts[1] * first) ** 2 / (sizes + 1e-9)
        best = int((gains * luck if gains.any() else sizes).argmax())
        if not sizes[best]:
            continue
        says_yes = numpy.zeros(len(y), dtype=bool)
        says_yes[splits.rows[best]] = True
        sides = rows[~says_yes[rows]], rows[says_yes[rows]]
        smaller = int(len(sides[1]) < len(sides[0]))
        counted = splits.counts(sides[smaller], y, weights)
        children = len(nodes), len(nodes) + 1
        todo.append((children[1 - smaller], sides[1 - smaller], counts - counted))
        todo.append((children[smaller], sides[smaller], counted))
        question = splits.features[best], splits.levels[best] + 0.5
        nodes[number] = Node(leaf.share, *question, children)
        nodes += [leaf, leaf]
    return nodes


def state_of(trees: list[list[Node]]) -> State:
    """The arrays that `Bagging` predicts from."""
    sizes = list(map(len, trees))
    roots = numpy.cumsum([0, *sizes[:-1]])
    nodes = (node for tree in trees for node in tree)
    shares, features, thresholds, children = map(numpy.array, zip(*nodes))
    moved = children + roots.repeat(sizes)[:, None]
    return {
        "roots": roots,
        "children": numpy.where(children < 0, -1, moved),
        "features": features,
        "thresholds": thresholds,
        "shares": numpy.column_stack([1 - shares, shares]),
    }


class QuickBagging(Bagging):
    @classmethod
    def fit(cls, X: Any, y: numpy.ndarray, params: Params, seed: int) -> State:
        random, splits = numpy.random.default_rng(seed), Splits(X)
        samples: Iterator[Any] = (
            numpy.bincount(random.integers(len(y), size=len(y)), minlength=len(y))
            for _ in range(params["n_estimators"])
        )
        return state_of([grow(splits, y, weights, random) for weights in samples])
