"""Cutting text into paragraphs and sentences. Offsets are the user's."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

from .normalize import Bounds, NormalText

MAX_SENTENCE_WORDS = 80
MIN_PIECE_CHARS = 50

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_NON_SPACE = re.compile(r"\S+")
CLOSERS = "[”’\"')\\]》】]*"
# A pattern that opens with a set of characters is searched for much faster.
_STOP = r"[。!?….](?:(?<!\.)|(?= |[^\x00-\x7f]))"
# Where to cut a long paragraph, best first. Full-width marks are folded by now.
_CUTS = (
    re.compile(f"{_STOP}(?:{_STOP})*{CLOSERS}"),
    re.compile(rf";{CLOSERS}"),
    re.compile(rf"[,:、](?!\d){CLOSERS}| "),
)

# Gives the sentences between two offsets of a normalised text, inside one line.
SentenceSplitter = Callable[[str, int, int], Iterable[Bounds]]


def paragraphs(text: NormalText, max_chars: int | None = None) -> list[Bounds]:
    """Non-blank lines; those over `max_chars` are cut, at sentence ends if possible."""
    pieces: list[Bounds] = []
    for line in _LINE.finditer(text.cased):
        pieces += shortened(text.cased, *line.span(), max_chars)
    return text.with_noise(text.all_to_original(pieces))


def shortened(
    text: str, start: int, end: int, max_chars: int | None
) -> Iterator[Bounds]:
    while max_chars is not None and end - start > max_chars:
        cut = _best_cut(text, start, end, max_chars)
        yield strip(text, start, cut)
        start = cut
        while text[start] == " ":
            start += 1
    yield start, end


def _best_cut(text: str, start: int, end: int, max_chars: int) -> int:
    shortest = max(1, min(MIN_PIECE_CHARS, max_chars // 4))
    pieces_left = -(-(end - start) // max_chars)
    ideal = start + (end - start) / pieces_left
    limit = start + max_chars
    # A short piece that ends with its sentence reads better than half a sentence.
    searches = [(_CUTS[0], shortest), *((cut, max(1, shortest // 2)) for cut in _CUTS)]
    for pattern, margin in searches:
        # Read past the limit, so that a closing quote is never left behind.
        cuts = [m.end() for m in pattern.finditer(text, start, min(end, limit + 4))]
        cuts = [
            cut for cut in cuts if start + margin <= cut <= min(limit, end - margin)
        ]
        if cuts:
            return min(cuts, key=lambda cut: abs(cut - ideal))
    return round(ideal)


def sentences(text: NormalText, split: SentenceSplitter) -> list[Bounds]:
    """Sentences of bounded length. A paragraph's end always ends one."""
    pieces: list[Bounds] = []
    for line in _LINE.finditer(text.cased):
        for start, end in split(text.cased, *line.span()):
            if end - start < MAX_SENTENCE_WORDS:
                pieces.append((start, end))
            else:
                pieces += _bounded(text.cased, start, end)
    return text.with_noise(text.all_to_original(pieces))


def outside(
    stops: Iterable[re.Match[str]], enclosed: Iterator[re.Match[str]]
) -> Iterator[re.Match[str]]:
    """The stops that don't lie inside an enclosed passage. One may end with it."""
    start = end = 0
    for stop in stops:
        at = stop.start()
        while end <= at and (passage := next(enclosed, None)):
            start, end = passage.span()
        if not (start < at < end and stop.end() < end - (stop.string[end - 1] == '"')):
            yield stop


def cut_at(line: str, cuts: list[int], offset: int) -> Iterator[Bounds]:
    """The pieces of a line that begin at the cuts, counted from `offset`."""
    for start, end in zip(cuts, [*cuts[1:], len(line)]):
        if start < end and " " in (line[start], line[end - 1]):
            start, end = strip(line, start, end)
        if start < end:
            yield offset + start, offset + end


def _bounded(text: str, start: int, end: int) -> Iterator[Bounds]:
    """Cut a run of words with no sentence end, after a comma where there is one."""
    if text.count(" ", start, end) >= MAX_SENTENCE_WORDS:
        words = [match.span() for match in _NON_SPACE.finditer(text, start, end)]
        pauses = [
            i + 1 for i, (_, stop) in enumerate(words) if text[stop - 1] in ",;:.!?"
        ]
        first, half = 0, MAX_SENTENCE_WORDS // 2
        while len(words) - first > MAX_SENTENCE_WORDS:
            at = bisect_left(pauses, first + half // 2)
            near = at < len(pauses) and pauses[at] <= first + 3 * half // 2
            cut = pauses[at] if near else first + half
            yield words[first][0], words[cut - 1][1]
            first = cut
        start = words[first][0]
    yield start, end


def strip(text: str, start: int, end: int) -> Bounds:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
