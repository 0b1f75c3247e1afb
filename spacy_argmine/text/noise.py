"""Finding what stands in a text without being a part of it: links, mentions, smileys.

Patterns read folded text, in which full-width forms are plain ones.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from .characters import EMOJI, LINK
from .edits import Bounds, Edit

Finder = Callable[[str], Iterable[Bounds]]

_STOPS = ".!?…。"
_PAUSES = ",;:、"
_OPENERS, _CLOSERS = "([«“《", ")]»”》"


@dataclass(frozen=True)
class Pattern:
    """A regular expression that runs only on a text with one of the `hints` in it."""

    regex: str
    hints: tuple[str, ...] = ("",)

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.regex, re.MULTILINE)

    def matches(self, text: str) -> Iterable[re.Match[str]]:
        for hint in self.hints:
            if hint in text:
                return self._compiled.finditer(text)
        return ()

    def __call__(self, text: str) -> Iterable[Bounds]:
        for hint in self.hints:
            if hint in text:
                return map(re.Match.span, self._compiled.finditer(text))
        return ()


_SITE = r"(?<![!-'*-+\-/-9=@-Z_a-z])[a-z\d][a-z\d.-]{0,40}\.[a-z]{2,4}/[!-~]*[\w/=](?<![^!-~])"
_ADDRESS = rf"(?:{LINK}|{_SITE})"
LINKS = Pattern(rf"\({_ADDRESS}\)|<{_ADDRESS}>|{_ADDRESS}", ("/", "www."))
EMAILS = Pattern(r"(?a)(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]+", ("@",))
FOOTNOTES = Pattern(r"\[\^?\d{1,3}(?:[,;—-] ?(?:\w{1,3}\. ?)?\d{1,4}){0,9}\]", ("[",))
# As chat programs put them before a message: `[12.03.24, 10:15] Name:`.
TIME_STAMPS = Pattern(
    r"^(?:[^\n,\[]{1,40}, )?\[[\d./, -]{0,12}\d:\d\d(?::\d\d)?(?:, [\d./]{6,10})?\]"
    r"(?: [^\n:.,]{1,30}:)?",
    ("[",),
)
RULERS = Pattern(r"^ *[*=_~—-][ *=_~—-]{2,}$", ("**", "* *", "--", "==", "__", "~~"))
COMMON = (LINKS, EMAILS, FOOTNOTES, TIME_STAMPS, RULERS)

EMOJIS = Pattern(f"[{EMOJI}][{EMOJI}]*")
EMOTICONS = (
    Pattern(
        r"[:;=](?:-?[DPp]+|[a-z][a-z_]{2,30}:)(?![\w/])(?<![A-Za-z\d]..)", tuple(":;=")
    ),
    Pattern(r"\^_*\^", ("^",)),
    Pattern(r"[xX](?<!\w.)D+\b", ("D",)),
)
_PLAIN_BRACKETS = re.compile(r"\((?<![:;=-]\()[^()\n]*\)")
_LIST_LABEL = re.compile(r"(?<![^\s,;:。])(?:[\d.]{1,5}|\w|[ivx]{2,4})\)$")
_EYES = re.compile(r"[:;=]-?$")


def bracket_smileys(text: str) -> Iterator[Bounds]:
    """Brackets that have no partner in their line, and number no list: `))`, `:(`."""
    brackets = text.count("(") + text.count(")")
    if not brackets or brackets == 2 * len(_PLAIN_BRACKETS.findall(text)):
        return
    opened: list[int] = []
    for match in re.finditer(r"[()\n]", text + "\n"):
        at = match.start()
        if match[0] == "(":
            opened.append(at)
            continue
        if match[0] == "\n":
            # One that stands before a word is only left open.
            alone = [i for i in opened if not text[i + 1 : i + 2].isalnum()]
            opened = []
        elif opened and not _is_sad(text, opened[-1]):
            opened.pop()
            continue
        else:
            alone = [] if _LIST_LABEL.search(text, max(0, at - 5), at + 1) else [at]
        for i in alone:
            eyes = _EYES.search(text, max(0, i - 2), i)
            yield eyes.start() if eyes else i, i + 1


def _is_sad(text: str, at: int) -> bool:
    return text[at - 1 : at] not in ("", " ", "\n") and text[at + 1] == " "


@dataclass(frozen=True)
class Hide:
    """A step that takes noise out, and leaves the spaces and marks of a clean text."""

    noise: tuple[Finder, ...]
    # Noise that may stand in place of a full stop, and the judge of that, who is
    # given the text, the noise's start and the next word's.
    closing: tuple[Finder, ...]
    ends_sentence: Callable[[str, int, int], bool]
    full_stop: str = ". "
    space: str = " "

    @cached_property
    def _finders(self) -> list[tuple[str, str, Finder, bool]]:
        return [
            (hint[:1], hint, find, closing)
            for closing, finders in ((False, self.noise), (True, self.closing))
            for find in finders
            for hint in getattr(find, "hints", ("",))
        ]

    def __call__(self, text: str) -> Iterator[Edit]:
        # In a short text, calling every finder would take longer than the search.
        # And one character is much faster to look for than several.
        due = {
            id(find): (find, closing)
            for first, hint, find, closing in self._finders
            if first in text and hint in text
        }
        found = [
            (*span, closing) for find, closing in due.values() for span in find(text)
        ]
        for start, end, closing in _runs(text, found) if found else ():
            before, after = text[start - 1 : start] or "\n", text[end : end + 1] or "\n"
            if before in "\n" + _OPENERS or after in "\n" + _STOPS + _PAUSES + _CLOSERS:
                new = ""
            elif (
                closing
                and before not in _STOPS + _PAUSES
                and self.ends_sentence(text, start, end)
            ):
                new = self.full_stop
            else:
                new = " " if (before + after).isascii() else self.space
            yield start, end, new
            if before == "\n" and after.islower() and len(after.upper()) == 1:
                yield end, end + 1, after.upper()


def _runs(text: str, found: list[tuple[int, int, bool]]) -> list[tuple[int, int, bool]]:
    """Neighbours joined, with the spaces around them and the marks that they strand."""
    runs: list[tuple[int, int, bool]] = []
    for start, end, closing in sorted(found):
        free = runs[-1][1] if runs else 0
        while start > free and text[start - 1] == " ":
            start -= 1
        if runs and start <= free:
            start, _, closed = runs.pop()
            end, closing = max(end, free), closing or closed
        before = text[start - 1 : start] or "\n"
        stranded = " "
        if before in "\n" + _STOPS + _PAUSES:
            stranded += _PAUSES if before in _PAUSES else _PAUSES + ".!。"
        while end < len(text) and text[end] in stranded:
            end += 1
        runs.append((start, end, closing))
    return runs


@dataclass(frozen=True)
class Unmark:
    """A step that keeps only the first group of each match: the words in some markup."""

    pattern: Pattern

    def __call__(self, text: str) -> Iterator[Edit]:
        for match in self.pattern.matches(text):
            yield match.start(), match.start(1), ""
            yield match.end(1), match.end(), ""


MARKDOWN_LINKS = Unmark(
    Pattern(r"\[([^\[\]\n]{1,200})\]\(https?://[^\s()]{1,2000}\)", ("](",))
)
