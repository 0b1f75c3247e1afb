"""Offsets of the tools that count in UTF-16."""

import re
from bisect import bisect_left

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Utf16:
    """A text's offsets as JavaScript counts them, with an emoji as two."""

    def __init__(self, text: str) -> None:
        self._points = [match.start() for match in _ASTRAL.finditer(text)]
        self._units = [at + i for i, at in enumerate(self._points)]

    def from_points(self, offset: int) -> int:
        return offset + bisect_left(self._points, offset)

    def to_points(self, offset: int) -> int:
        return offset - bisect_left(self._units, offset)
