"""Work on characters as arrays, which is what keeps Chinese near the tokenizer's speed."""

import re
import sys
from collections.abc import Callable, Sequence

import numpy

# For a character class of a regular expression.
HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
EMOJI = (
    "\u203c\u2049\u20e3\u231a-\u23ff\u25b6\u2600-\u27bf\u2b05-\u2b55"
    "\U0001f000-\U0001faff\U000e0020-\U000e007f"
)
# A path may hold words of any alphabet, but Chinese text follows a link with no space.
LINK = (
    r"(?:https?://|www\.)(?:[!#-'*-;=?-Z^-z|~À-ӿ]|\([!-'*-~À-ӿ]{1,80}\))+"
    r"(?<![.,!?;:'])"
)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line of the same length, with nothing that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def code_points(text: str) -> numpy.ndarray:
    return numpy.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def from_code_points(codes: numpy.ndarray) -> str:
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


class CharacterTable:
    """A function's values for arrays of code points, each computed on first use."""

    def __init__(self, function: Callable[[str], Sequence[int]], width: int) -> None:
        self._function = function
        # Memory is only taken for the pages of characters that occur.
        self._known = numpy.zeros(sys.maxunicode + 1, dtype=bool)
        self._values = numpy.zeros((sys.maxunicode + 1, width), dtype="uint64")

    def __getitem__(self, codes: numpy.ndarray) -> numpy.ndarray:
        known = self._known.take(codes)
        if numpy.count_nonzero(known) < len(codes):
            for code in dict.fromkeys(codes[~known].tolist()):
                self._values[code] = self._function(chr(code))
                self._known[code] = True
        return self._values.take(codes, axis=0)
