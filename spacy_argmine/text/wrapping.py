"""Telling the line breaks inside a paragraph from those that end one.

A text counts as wrapped when its sentences run on across lines, and those lines
end where the next word would not have fitted. Headlines, lists and verse don't.
In any other text, only a break that is plainly inside a sentence is closed.
"""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, compress, pairwise
from statistics import median_low
from typing import NamedTuple

from .characters import EMOJI
from .edits import Edit, edited
from .rules import ReadingRules, rules_of

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003134f"
_WIDE_CHAR = re.compile(f"[{_WIDE}]")
_WIDE_RUN = re.compile(f"[{_WIDE}]+")
_FIRST_WORD = re.compile(f"[^\\s{_WIDE}]+|.")
_CLOSERS = "\"'»”’＂＇)）」』】》*_"
_SENTENCE_ENDS = tuple(".!?…。．！？")
_LEAD_INS = (*":;：；", "——", "－－")
_NEVER_FIRST = tuple("，。、；：！？）》")
_PAUSES = tuple(",;:，；：、—")
_ITEM = re.compile(
    r"[-–—*>] |[•·▪●■◦]|\w\) |\d{1,2}[.)] |\d{1,2}、|[一二三四五六七八九十]+、"
    rf"|[(（][\d一二三四五六七八九十]{{1,2}}[)）]|[①-⑳{EMOJI}]|\d{{1,2}}[.．][{_WIDE}]"
)
_INNER_STOP = re.compile(r"[^\W\d]{3}[.!?] [^\W\d]|。")
# A smiley, a face code, a tag or a link, with which a post's line may end.
_SIGN_OFF = re.compile(rf"(?:[{EMOJI}\ufe0f(#]|[:)]\)|[^\W\d]\]|[#@]\w+|://[!-~]+)$")
_HYPHEN = re.compile(r"([^\W\d_]{1,30})[-\u2010\u00ad¬]$")
_OPENS_POST = re.compile(r"https?://|www\.|\w+: ")
_LETTERS = re.compile(r"[^\W\d_]{1,30}")
_UNBREAKABLE = re.compile("[!-~]{30}")
_PUNCTUATION = re.compile("[,.，。、；]")
# In columns, of which a Chinese character takes two.
_NARROWEST, _WIDEST_VERSE, _WIDEST = 24, 45, 260


def columns(line: str) -> int:
    return 2 * len(line) - len(_WIDE_RUN.sub("", line))


def _is_chinese(text: str) -> bool:
    return columns(text) > 1.2 * len(text)


def ends_sentence(line: str) -> bool:
    return line.rstrip().rstrip(_CLOSERS).endswith(_SENTENCE_ENDS)


def join_lines(line: str, following: str) -> str:
    """What stood at the break between two lines: a space, or nothing."""
    edge = line[-1:] + following[:1]
    if re.search(r"\w[-\u00ad]$", line[-2:]) or _WIDE_CHAR.search(edge):
        return ""
    # Chinese is cut at any character: inside a number, a name or a pair of dashes.
    chinese = _is_chinese(line + following)
    return "" if chinese and not re.fullmatch("[a-z,.][A-Z]", edge) else " "


class _Margin(NamedTuple):
    measure: Callable[[str], int]
    width: int

    def forces(self, line: str, following: str, slack: float = 1) -> bool:
        """Whether the next line's first word would have crossed the margin."""
        word = _FIRST_WORD.findall(following.lstrip()[:100])[0]
        # Chinese punctuation takes the character before it to the next line.
        spare = self.measure("。。") if _WIDE_CHAR.match(word) else 1
        return self.measure(line + word) + spare > slack * self.width


def _is_closed(line: str) -> bool:
    return ends_sentence(line) or line.endswith(_LEAD_INS)


def _runs_on(line: str, following: str) -> bool:
    if following.startswith(_NEVER_FIRST):
        return True
    return not (
        _is_closed(line)
        or _ITEM.match(following.lstrip())
        or _SIGN_OFF.search(line[-60:])
    )


def _find_margin(lines: list[str], breaks: list[tuple[str, str]]) -> _Margin | None:
    """`breaks` are the pairs of lines between which a sentence runs on."""
    if not breaks:
        return None
    # Most texts have a headline, and paragraphs that are far longer.
    far = 2 * sorted(len(line) for line, _ in breaks)[3 * len(breaks) // 4]
    if sum(len(line) > far and "/" not in line for line in lines) > 0.1 * len(lines):
        return None
    usual = median_low(columns(line) for line, _ in breaks)
    # Two lines can be equally long by chance; a page of them can't.
    few = len(breaks) < 6
    punctuated = any(_is_closed(x) or _INNER_STOP.search(x) for x in lines)
    if usual > _WIDEST or (few and not punctuated):
        return None
    # A link that can't be broken says nothing about the margin.
    lines = [line for line in lines if line and not _UNBREAKABLE.search(line)]
    chinese = _is_chinese("".join(line for line, _ in breaks[:20]))
    # Some programs count characters, some columns and some bytes.
    for measure in (len, columns, lambda line: len(line.encode(errors="replace"))):
        lengths = sorted(measure(line) for line, _ in breaks)
        long = lengths[3 * len(lengths) // 4]
        # Words leave the edge ragged; Chinese characters reach it.
        reach = long + measure("。。") if chinese else 1.25 * long
        inside = [length for length in map(measure, lines) if length <= reach]
        margin = _Margin(measure, max(inside, default=long))
        forced = [pair for pair in breaks if margin.forces(*pair, slack=0.95)]
        if (
            len(inside) >= 0.9 * len(lines)
            and len(forced) >= (0.5 if few else 0.7) * len(breaks)
            and _is_prose(forced)
        ):
            return margin
    return None


def _is_prose(breaks: list[tuple[str, str]]) -> bool:
    width = max(columns(line) for line, _ in breaks)
    if any(following.startswith(_NEVER_FIRST) for _, following in breaks):
        return True
    # Verse and headlines open each line with a capital, or close it with a pause.
    capitals = sum(b.lstrip()[0].isupper() and not b.isupper() for _, b in breaks)
    pauses = sum(line.endswith(_PAUSES) for line, _ in breaks)
    if width < _NARROWEST or capitals > len(breaks) / 2:
        return False
    if width <= _WIDEST_VERSE and pauses > len(breaks) / 2:
        return False
    if any(following.lstrip()[0].islower() for _, following in breaks):
        return True
    # Without letter case, only punctuation tells prose from a list of headlines.
    if len(breaks) == 1:
        line, following = breaks[0]
        wide = _WIDEST_VERSE < width <= 160 and bool(_PUNCTUATION.search(line))
        return (wide or "。" in line) and bool(_PUNCTUATION.search(following))
    return sum(bool(_PUNCTUATION.search(a + b)) for a, b in breaks) > 0.7 * len(breaks)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines()]


def is_wrapped(text: str) -> bool:
    lines = _lines(text)
    breaks = [(a, b) for a, b in pairwise(lines) if a and b and _runs_on(a, b)]
    return _find_margin(lines, breaks) is not None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def unwrap(text: str) -> str:
    """The text with the lines of each paragraph joined, whatever its language."""
    return edited(text, soft_breaks(text, rules_of("xx")))


def soft_breaks(text: str, rules: ReadingRules) -> Iterator[Edit]:
    """The edits that close the line breaks inside paragraphs."""
    raw = text.splitlines(keepends=True)
    if len(raw) < 2:
        return
    lines = [line.rstrip() for line in raw]
    filled = [i for i, line in enumerate(lines) if line]
    pairs = list(pairwise(filled))
    open_ = [_runs_on(lines[i], lines[j]) for i, j in pairs]
    breaks = [(lines[i], lines[j]) for i, j in compress(pairs, open_) if j == i + 1]
    if rules.dangling:
        open_ = [runs or _dangles(lines[i], rules) for runs, i in zip(open_, filled)]
    if not any(open_):
        return
    margin = _find_margin(lines, breaks)
    starts = [0, *accumulate(map(len, raw))]
    broken = _broken_sentences([lines[i].lstrip() for i in filled], open_, rules)
    if not margin and not any(broken):
        return
    item = _kind_of_item(lines[filled[0]])
    for (i, j), inside in zip(pairs, broken):
        line, following = lines[i], lines[j].lstrip()
        if inside or (
            margin and j == i + 1 and _continues(line, lines[j], margin, item)
        ):
            start, end = starts[i] + len(line), starts[j] + _indent(lines[j])
            if _is_hyphenated(line, following, rules):
                yield start - 1, end, ""
            else:
                yield start, end, join_lines(line, following)
        else:
            item = _kind_of_item(following)


def _dangles(line: str, rules: ReadingRules) -> bool:
    return line[-20:].split()[-1] in rules.dangling


def _is_hyphenated(line: str, following: str, rules: ReadingRules) -> bool:
    left, right = _HYPHEN.search(line[-31:]), _LETTERS.match(following)
    if not (left and right) or _WIDE_CHAR.match(right[0]):
        return False
    if line[-1] in "\u00ad¬":
        return True
    return not right[0].istitle() and rules.is_one_word(left[1], right[0])


def _broken_sentences(
    lines: list[str], open_: list[bool], rules: ReadingRules
) -> list[bool]:
    """For each break, whether it lies inside a sentence, whatever the lines' lengths."""
    pairs = list(pairwise(lines))
    # Lines of a chat have no capitals or no stops, so a sentence needs both to run on.
    stopped = list(map(ends_sentence, lines))
    for i in reversed(range(len(pairs))):
        if open_[i]:
            stopped[i] = stopped[i + 1] or bool(_INNER_STOP.search(lines[i]))
    found: list[bool] = []
    for i, (line, following) in enumerate(pairs):
        if open_[i] and not (found and found[-1]):
            begun = line.lstrip('«“"(—–-•*0123456789.) ')[:1].isupper()
        if not open_[i]:
            inside = False
        elif _WIDE_CHAR.search(line[-1] + following[0]):
            inside = _breaks_wide_text(line, following, bool(found and found[-1]))
        elif _HYPHEN.search(line[-31:]) or _dangles(line, rules):
            inside = True
        else:
            prose = bool(found and found[-1]) or bool(_INNER_STOP.search(line))
            begun = begun or prose
            sentence = stopped[i + 1] and (" " in line or following[-1] not in "?!")
            first = following.lstrip("(«")[:1]
            goes_on = first.islower() or (prose and first.isdigit())
            inside = (
                begun
                and goes_on
                and (sentence or line[-1] == ",")
                and not _OPENS_POST.match(following)
            )
        found.append(inside)
    return found


def _breaks_wide_text(line: str, following: str, continued: bool) -> bool:
    if following.startswith(_NEVER_FIRST):
        return True
    if line.endswith(("，", "、")):
        verse = len(line) == len(following) and not _PUNCTUATION.search(line[:-1])
        return not verse
    # A headline has no full stop in it, and a paragraph's last line is a short one.
    prose = ("。" in line or continued) and bool(_PUNCTUATION.search(following))
    return prose and len(following) - 3 <= len(line) <= _WIDEST // 4


def _kind_of_item(line: str) -> tuple[str, bool] | None:
    """What the items of one list share: their mark, and their letter case."""
    line = line.lstrip()
    if match := _ITEM.match(line):
        return re.sub(r"\w+", "0", match[0]), line[match.end() :].lstrip()[:1].islower()
    return None


def _continues(line: str, following: str, margin: _Margin, item: object) -> bool:
    if following.startswith(_NEVER_FIRST) or re.search(r"\w-$", line[-2:]):
        return True
    if kind := _kind_of_item(following):
        # A dash or a number can also be pushed to the start of a line.
        return kind != item and not _is_closed(line) and margin.forces(line, following)
    if _indent(following) > _indent(line) and not item and ends_sentence(line):
        return False
    sure = _runs_on(line, following) and not following.lstrip()[0].isupper()
    return margin.forces(line, following, slack=0.8 if sure else 0.95)
