"""A document's results as the files of other argument tools."""

from collections.abc import Callable
from typing import NamedTuple

from ..record import Record
from . import arggraph, brat, dot, xaif
from .graph import Graph, from_record


class Export(NamedTuple):
    files: dict[
        str, Callable[[Graph], str]
    ]  # what gives each one's text, by its suffix
    can_hold: Callable[[Graph], bool] = lambda graph: True


EXPORTS = {
    "xaif": Export({".json": xaif.write}),
    "arggraph": Export({".xml": arggraph.write}, arggraph.can_hold),
    "brat": Export({".txt": lambda graph: graph.text, ".ann": brat.write}),
    "dot": Export({".dot": dot.write}),
}


def export(record: Record, format: str, units: str | None = None) -> dict[str, str]:
    """Each file's text by its suffix; none if the format needs a graph and has none.

    Write them as UTF-8 with no newline translation, which would shift offsets.
    """
    if format not in EXPORTS:
        raise ValueError(f"Unknown export '{format}'. There are: {', '.join(EXPORTS)}.")
    (files, can_hold), graph = EXPORTS[format], from_record(record, units)
    return {end: write(graph) for end, write in files.items() if can_hold(graph)}
