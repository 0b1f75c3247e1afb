"""A table's header: where it stands, if there is one, and the names in it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..text.characters import HAN

HEAD_ROWS = 50
_LONGEST_NAME = 80
_NUMERIC = re.compile(r"[\d .,:/-]+")


@lru_cache(maxsize=2**10)
def column_key(name: str) -> str:
    """A column's name without the differences of case and spacing."""
    return " ".join(name.split()).casefold()


def find_column(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column that has the first of these names, in any letter case."""
    return _find_column(tuple(columns), tuple(names))


@lru_cache(maxsize=16)  # each row of a table asks the same
def _find_column(columns: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    by_key: dict[str, str] = {}
    for column in columns:
        by_key.setdefault(column_key(column), column)
    return next((by_key[k] for k in map(column_key, names) if k in by_key), None)


def looks_like_name(cell: str) -> bool:
    """Whether a cell could name a column, being neither a number nor a sentence."""
    if len(cell := cell.strip()) > _LONGEST_NAME:
        return False
    sentence = re.search(r"\S+ \S+ \S+[.!]$|[。！，]", cell)
    number = _NUMERIC.fullmatch(cell) and not re.fullmatch(r"\d{4}", cell)
    return not sentence and not number


def header_index(rows: list[list[str]], expected: Sequence[str]) -> int:
    """Where the header is. A title above it fills fewer cells than the table does."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    keys = set(map(column_key, expected))
    named = []
    for i, row in enumerate(rows):
        row = [cell[: 10 * _LONGEST_NAME] for cell in row]
        hits = len(keys.intersection(map(column_key, row)))
        others = (cell for cell in row if column_key(cell) not in keys)
        if hits and (i == 0 or all(map(looks_like_name, others))):
            named.append((filled[i] > 1, hits, -i))
    if named:
        return -max(named)[2]
    counts = Counter(filled)
    usual = max(counts, key=lambda width: (counts[width], width))
    # One name may be missing: that of an index column.
    wide = [
        i for i, width in enumerate(filled) if width >= max(usual - 1, min(usual, 2))
    ]
    if usual == 2 and wide[0] and [bool(c) for c in rows[wide[0] - 1]] == [False, True]:
        return wide[0] - 1
    names = (i for i in wide[:5] if all(map(looks_like_name, rows[i])))
    return next(names, wide[0]) if usual > 1 else wide[0]


def shape(cell: str) -> str:
    """What the ids, dates or links of one column share: `a0` for `a17`."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", cell.strip()[:200]))


def is_data(row: list[str], below: list[list[str]], expected: Sequence[str]) -> bool:
    """Whether the row that stands in the header's place is one like the others."""
    if find_column(row, expected) is not None:
        return False
    if row == [str(i) for i in range(len(row))] and len(row) > 1:
        return False  # pandas' names for unnamed columns
    like_data = False
    for j, cell in enumerate(map(str.strip, row)):
        column = [cells[j].strip() for cells in below if j < len(cells)]
        if cell and column and all(map(_NUMERIC.fullmatch, column)):
            if not any(map(str.isdigit, cell)):
                return False  # a word above numbers or dates
            like_data |= bool(_NUMERIC.fullmatch(cell))
        # A survey's questions name its columns.
        elif cell and not cell.endswith(("?", "？", ":", "：")):
            alike = "0" in shape(cell) and {shape(cell)} == set(map(shape, column))
            prose = not looks_like_name(cell) or (len(row) < 3 and _is_phrase(cell))
            like_data |= alike or prose or cell in column
    return like_data


def _is_phrase(cell: str) -> bool:
    words = len(cell.split()) + len(re.findall(f"[{HAN}]", cell)) / 2
    return words > 5 or (words > 2 and "," in cell) or cell.endswith(("!", "…"))


def column_names(header: list[str]) -> list[str]:
    """Each cell's text, made distinct; an empty one is named by its position."""
    names: dict[str, None] = {}
    for j, cell in enumerate(header):
        name = base = " ".join(cell.split()) or f"column_{j + 1}"
        copies = 1
        while name in names:
            copies += 1
            name = f"{base}_{copies}"
        names[name] = None
    return list(names)
