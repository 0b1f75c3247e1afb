"""The best forest over scored candidate relations, by Chu, Liu and Edmonds.

Each unit takes its best candidate. A cycle becomes one node, which takes the way out
that loses least. networkx has this too, but takes longer than all the linker's models.
"""

from heapq import heappop, heappush

import numpy

# A heap of (loss, row), and what is to be taken off each of its losses.
_Ways = tuple[list[tuple[float, int]], float]


def best_forest(
    sources: numpy.ndarray, targets: numpy.ndarray, scores: numpy.ndarray
) -> numpy.ndarray:
    """One candidate for each source, with the highest sum that leaves no cycle.

    Candidates are sorted by source. A unit that is no source is a root, and each
    source must have some path to one.
    """
    forest = _Forest(sources, targets, scores)
    rooted: set[int] = set()
    for node in list(forest.chosen):
        path: dict[int, None] = {}
        while (node := forest.outermost(node)) in forest.chosen and node not in rooted:
            if node in path:
                cycle: list[int] = []
                while node in path:
                    cycle.append(path.popitem()[0])
                node = forest.contract(cycle)
            path[node] = None
            node = forest.targets[forest.chosen[node]]
        rooted.update(path)
    return numpy.array(sorted(forest.expanded()), dtype="int64")


class _Forest:
    """Its nodes are the units, and the cycles, which have negative numbers."""

    def __init__(
        self, sources: numpy.ndarray, targets: numpy.ndarray, scores: numpy.ndarray
    ) -> None:
        # These give plain numbers, and faster than an array does.
        self.sources, self.targets, self.scores = (
            numpy.ascontiguousarray(column).data
            for column in (sources, targets, scores)
        )
        firsts = numpy.flatnonzero(numpy.diff(sources, prepend=-1))
        sizes = numpy.diff(firsts, append=len(sources))
        tops = numpy.maximum.reduceat(scores, firsts).repeat(sizes)
        best = numpy.flatnonzero(scores == tops)
        best = best[best.searchsorted(firsts)]
        self.chosen = dict(zip(sources[firsts].tolist(), best.tolist()))
        self._firsts = sources.searchsorted(
            numpy.arange(sources.max(initial=0) + 2)
        ).data
        self._ways: dict[int, _Ways] = {}
        self._cycle_of: dict[int, int] = {}
        self._shortcuts: dict[int, int] = {}  # to some cycle around a node

    def outermost(self, node: int) -> int:
        shortcuts = self._shortcuts
        while node in shortcuts:
            around = shortcuts[node]
            further = shortcuts.get(around, around)
            shortcuts[node] = further  # this halves the way for the next time
            node = further
        return node

    def _take_ways(self, node: int) -> _Ways:
        if node in self._ways:
            return self._ways.pop(node)
        rows = range(self._firsts[node], self._firsts[node + 1])
        ways = sorted([(-float(self.scores[row]), row) for row in rows])
        return ways[1:], ways[0][0]  # the best is its way inside the cycle

    def contract(self, members: list[int]) -> int:
        """Make a cycle one node. The smaller heaps of ways go into the largest."""
        cycle = -len(self.chosen)
        for member in members:
            self._cycle_of[member] = self._shortcuts[member] = cycle
        *others, (heap, least) = sorted(
            map(self._take_ways, members), key=lambda ways: len(ways[0])
        )
        for ways, own_least in others:
            for loss, row in ways:
                heappush(heap, (loss - own_least + least, row))
        while True:
            least, row = heappop(heap)
            if self.outermost(self.targets[row]) != cycle:
                self.chosen[cycle], self._ways[cycle] = row, (heap, least)
                return cycle

    def expanded(self) -> list[int]:
        """A cycle's way out replaces that of each node that it starts in."""
        rows, replaced = [], set()
        for node, row in reversed(self.chosen.items()):
            if node not in replaced:
                rows.append(row)
                inner = self.sources[row]
                while inner != node:
                    replaced.add(inner)
                    inner = self._cycle_of[inner]
        return rows
