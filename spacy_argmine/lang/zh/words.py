"""Chinese words."""

import re
from functools import cache

from ...text.characters import HAN


@cache
def _characters() -> re.Pattern[str]:
    return re.compile(f"[{HAN}]+")


@cache
def _not_plain() -> re.Pattern[str]:
    return re.compile(r"[^\s!-@一-鿿\u2010-\u203b、-〃〈-〗！-＠～·]")


def is_word(letters: str) -> bool:
    return bool(_characters().fullmatch(letters))


def is_unmistakable(text: str) -> bool:
    """No other script, and a Simplified character that Japanese doesn't have."""
    return not _not_plain().search(text) and any(map(_is_only_simplified, text))


@cache
def _is_only_simplified(character: str) -> bool:
    in_china, in_japan = (
        character.encode(c, "ignore") for c in ("gb2312", "euc_jis_2004")
    )
    return is_word(character) and bool(in_china) and not in_japan


def split_words(text: str) -> list[str]:
    """The models read characters, and only their evidence needs these."""
    from rjieba import cut

    # It refuses half a surrogate pair.
    return cut(text.encode(errors="replace").decode())
