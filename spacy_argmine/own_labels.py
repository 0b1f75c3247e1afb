"""Labels of the user's own, and telling one from a slip in one of ours."""

from collections.abc import Iterable
from difflib import get_close_matches

# The package's label for a thesis, and the one that users' own label sets have.
THESES = ("mcl", "thesis")
MAX_LENGTH = 60  # a longer one is a text in the wrong column
# Our labels as they come out with the Russian layout on, and in letters that look alike.
_KEYS = str.maketrans("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm")
_LOOKS = str.maketrans("аеорсмтк", "aeopcmtk")


def can_be_label(label: object) -> bool:
    if not isinstance(label, str) or label != label.strip():
        return False
    return 0 < len(label) <= MAX_LENGTH and label.isprintable()


def likely_meant(label: str, known: Iterable[str], in_use: bool = False) -> str | None:
    """The known label that this is a slip for.

    Where the known ones are `in_use` beside it, a looser likeness is enough:
    `neutral` among `pro` and `opp` is `neut`, but not among `positive` and `negative`.
    """
    typed, known = label.casefold(), list(known)
    for name in known:
        if name in (typed.translate(_KEYS), typed.translate(_LOOKS)):
            return name
    for name in known:
        if _one_slip(typed, name):
            return name
    close = get_close_matches(typed, known, 1, 0.7) if in_use else []
    return close[0] if close else None


def _one_slip(a: str, b: str) -> bool:
    """A letter is added, dropped or changed, or two neighbours are swapped."""
    at = next((i for i, (x, y) in enumerate(zip(a, b)) if x != y), min(len(a), len(b)))
    a, b = a[at:], b[at:]
    swapped = a[:2] == b[1::-1] and a[2:] == b[2:]
    return swapped or a[1:] in (b, b[1:]) or a == b[1:]
