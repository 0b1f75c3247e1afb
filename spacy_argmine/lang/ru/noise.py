"""What Russian comments, posts and PDFs add to a text."""

import re
from collections.abc import Iterator

from ...text import noise
from ...text.edits import Edit
from ...text.noise import Hide, Pattern, Unmark
from ...text.rules import ReadingRules
from .clauses import is_dependent
from .morphology import has_predicate, is_known, share, tags
from .words import CONJUNCTIONS, OPENERS, PREPOSITIONS, word_set

_LOOK_ALIKES = str.maketrans(
    "aceopxykuëABCEHKMOPTXYËοαρκΑΒΕΗΚΜΟΡΤΧ", "асеорхукиеАВСЕНКМОРТХУЕоаркАВЕНКМОРТХ"
)
_FOREIGN = re.compile("[A-Za-zËëΑ-ω][A-Za-zËëΑ-ω]*")
_CYRILLIC = re.compile("[А-я]")
_LETTERS = re.compile(r"[^\W\d_]*")
# Among Russian words, these are Russian even if no other word is misspelt.
_SHORT_WORDS = re.compile(r"[acoy] [А-я]|(?:co|ee|H[oeay]|Bce|Bo|To) [а-я]")
_FIRST_WORDS = re.compile(r"(?:^|(?<=[.!?] )|(?<=\n))[ABCKOY] [а-я]")


def look_alikes(text: str) -> Iterator[Edit]:
    """Latin and Greek letters in Russian words."""
    words, mixed, free = [], False, 0
    for match in _FOREIGN.finditer(text):
        start = match.start()
        if start < free:
            continue
        while start > free and text[start - 1].isalpha():
            start -= 1
        free = _LETTERS.match(text, start).end()  # type: ignore[union-attr]
        word = text[start:free]
        if not _FOREIGN.search(mended := word.translate(_LOOK_ALIKES)):
            russian = bool(_CYRILLIC.search(word))
            words.append((start, free, mended, russian))
            mixed |= russian
    for start, end, mended, russian in words:
        if russian or (
            _CYRILLIC.search(text, max(0, start - 12), end + 12)
            and (
                _SHORT_WORDS.match(text, start)
                or _FIRST_WORDS.match(text, start)
                or (mixed and is_known(mended.lower()))
            )
            and text[start - 1 : start] not in tuple("/@_0123456789")
        ):
            yield start, end, mended


_PARTICLES = frozenset({"то", "либо", "нибудь", "таки", "ка"})


def is_one_word(left: str, right: str) -> bool:
    left, right = left.lower(), right.lower()
    if not _CYRILLIC.search(left + right) or is_known(f"{left}-{right}"):
        return False
    if is_known((left + right).translate(_LOOK_ALIKES)):
        return True
    # A compound, such as научно-популярный, or else a word that the dictionary lacks.
    whole = right in _PARTICLES or (len(right) > 3 and is_known(right))
    return not (whole or left.isascii())


def broken_words(text: str) -> Iterator[Edit]:
    """`необ- ходимо`, where a program has put a space for the line break."""
    for match in re.finditer(r"- (?<=[А-я]{2}- )([а-я]{2,30})", text):
        at = match.start()
        left = _LETTERS.findall(text[max(0, at - 30) : at][::-1])[0][::-1].lower()
        if is_known(f"{left}-{match[1]}"):
            yield at + 1, at + 2, ""
        elif is_known(left + match[1]) and not (is_known(left) and is_known(match[1])):
            yield at, at + 2, ""


_VK = r"\[(?:id|club|public)\d+(?::[\w-]+)?\|"
_NOISE = (
    Pattern(
        rf"{_VK}[^\]\n]{{1,80}}\](?=[,:!]|$)|^ *\[id\d+\|[^\]\n]{{1,80}}\]", ("|",)
    ),
    Pattern(r"\[(?:[A-Za-z_]{2,12}|источник[^\]\n]{0,30}|\w{3,12}\?)\]", ("[",)),
    Pattern(
        r"(?:^RT |^(?:В ответ|Ответ)(?: для| пользователю)? )?"
        r"(?<![\w.])@\w+(?:[.-]\w+)*(?: \([А-ЯA-Z][^()\n]{0,40}\)(?=,))?",
        ("@",),
    ),
    Pattern(r"^[^\n.!?]{1,60} (?:на)?писал\(а\):", ("писал(а)",)),
    # Tags after the text. One inside a sentence is a word of it.
    Pattern(r"(?<!\S)#[^\W\d][\w@]*(?=(?: +#[\w@]+){0,30}[^\w\n]{0,20}$)", ("#",)),
)
_NEXT_WORD = re.compile(r"[«\"—\- ]{0,3}(\w*)")


def _ends_sentence(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 20) : start].split()[-1].lower()
    word = _NEXT_WORD.findall(text[end : end + 30])[0]
    if before in PREPOSITIONS or before in CONJUNCTIONS or before in ("я", "мы", "—"):
        return False
    if word[:1].isupper():
        return True
    # In a chat, `))` is a full stop. An emoji may stand anywhere.
    goes_on = word in CONJUNCTIONS or not word.isalpha()
    return bool(re.search(r"[():;=-][()] *$", text[start:end][-30:])) and not goes_on


_NAME = r"[А-ЯA-Z][\w-]{1,20}"
_ADDRESSEE = re.compile(
    r" *(?:(?:Уважаем|Дорог)(?:ый|ой|ая) )?"
    rf"({_NAME}(?: {_NAME}| [А-ЯA-Z]\.){{0,2}}|[a-z][a-z\d_.]{{2,30}}|[а-я]{{3,12}}) ?[,:] *(?=\S)"
)
_LISTED = re.compile(r"(\w+) (?:и|или) ")
_ASIDE = re.compile(r"((?:[\w-]+ ){0,3}[\w-]+), (\w+)")
_WHO = re.compile(r"(?:\w+ )?(?:котор|чей\b|чь)")
_MONTHS = word_set("май август марта")


def addressees(text: str) -> Iterator[Edit]:
    """The name and the comma with which a reply opens."""
    start = 0
    for line in text.split("\n"):
        end = 0
        while (match := _ADDRESSEE.match(line, end)) and _is_name(match):
            end = match.end()
        if end and not _describes(line[end : end + 80]):
            yield start, start + end, ""
            if len(capital := line[end].upper()) == 1:
                yield start + end, start + end + 1, capital
        start += len(line) + 1


def _is_name(match: re.Match[str]) -> bool:
    name, rest = match[1], match.string[match.end() : match.end() + 80]
    if name.isascii():
        return not name.isupper()
    words = name.lower().split()
    if words[0] in OPENERS or words[0] in _MONTHS:
        return False
    likeliest = max(share(word, "Name") for word in words)
    if not likeliest or (name.islower() and likeliest < 0.9):
        return False
    # Роман and Любовь are mostly common nouns, which an aside may follow.
    if likeliest < 0.2 and (is_dependent(rest) or re.match(r"[\w-]+(?: \w+)?,", rest)):
        return False
    return all(
        word.endswith(".")
        or not is_known(word)
        or any(share(word, part) for part in ("Name", "Surn", "Patr"))
        for word in words
    )


def _describes(rest: str) -> bool:
    """Whether the name is a subject: `Иван, который …`, `Иван, мой сосед, …`."""
    if _WHO.match(rest):
        return True
    if (listed := _LISTED.match(rest)) and share(listed[1].lower(), "Name"):
        return True
    aside = _ASIDE.match(rest.lower())
    return bool(
        aside
        and (aside[2] in ("не", "против") or has_predicate([aside[2]]))
        and not has_predicate(words := aside[1].split())
        and any({"NOUN", "anim", "nomn"} <= tags(word) for word in words)
    )


READING_RULES = ReadingRules(
    steps=(
        noise.MARKDOWN_LINKS,
        Hide(
            noise=(*noise.COMMON, *_NOISE),
            closing=(noise.EMOJIS, *noise.EMOTICONS, noise.bracket_smileys),
            ends_sentence=_ends_sentence,
        ),
        Unmark(Pattern(rf"{_VK}([^\]\n]{{1,80}})\]", ("|",))),
        Unmark(Pattern(r"(?<!\S)#([А-я]\w*)", ("#",))),
        look_alikes,
        broken_words,
        addressees,
    ),
    is_one_word=is_one_word,
    dangling=PREPOSITIONS - {"за", "против", "после"}
    | word_set("и или а чтобы ул. пр. просп. проф. т.к. т.е."),
)
