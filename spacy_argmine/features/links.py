"""Features of a possible relation between two units."""

from typing import NamedTuple

from ..text.view import Units


class Argument(NamedTuple):
    """One document's units with their stance labels."""

    units: Units
    labels: list[str]
