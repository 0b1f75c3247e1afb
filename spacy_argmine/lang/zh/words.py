"""Chinese words."""

import re
from functools import cache

from ...text.characters import HAN


@cache
def _characters() -> re.Pattern[str]:
    return re.compile(f"[{HAN}]+")


def is_word(letters: str) -> bool:
    return bool(_characters().fullmatch(letters))


def is_unmistakable(letters: str) -> bool:
    """All are in the standard set of Simplified characters, and not all in Japan's."""

    def fit(encoding: str) -> bool:
        return b"?" not in letters.encode(encoding, "replace")

    return is_word(letters) and fit("gb2312") and not fit("euc_jis_2004")


def split_words(text: str) -> list[str]:
    """The models read characters, and only their evidence needs these."""
    from rjieba import cut

    # It refuses half a surrogate pair.
    return cut(text.encode(errors="replace").decode())
