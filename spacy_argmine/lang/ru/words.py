"""Closed classes of Russian words, as normalised text has them."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PREPOSITIONS = word_set(
    "в во на с со к ко о об у из от до по за для без при про над под перед через между "
    "после против из-за из-под среди ради около"
)
CONJUNCTIONS = word_set(
    "и а но или либо что чтобы если когда хотя потому поскольку как чем зато ведь"
)
# With a capital, these open a sentence; none is a name.
OPENERS = (
    PREPOSITIONS
    | CONJUNCTIONS
    | word_set(
        "я ты он она оно мы вы они его ее их ему ей им нам вам мне нас вас меня это этот "
        "эта эти этого этому этим то тот там тут здесь так такой такая такие все всем "
        "вот да нет не ни уже еще однако поэтому значит также тоже кроме тогда теперь "
        "потом затем сейчас сегодня кто где почему зачем конечно например впрочем надо "
        "нужно можно нельзя пора даже только именно никто таким тем пока ну"
    )
)
# `который`, also as in `в котором` and `на основании которого`.
RELATIVE = re.compile(
    r"(?:(?!(?:и|а|но|хотя|если|ведь) )[\w-]+ ){0,3}котор(?:ого|ой|ых)\b"
    r"|(?:[\w-]+ ){0,2}котор[а-я]{2,3}\b"
    r"|(?:\w+ )?(?:чей|чь[а-я]{1,3})\b|(?:где|куда|откуда|кто|кого|кому)(?![\w-])"
)

_NOT_PLAIN = re.compile(r"[^\s!-@А-яЁё«»\u2010-\u2026№]")
# None of these is a word of another language that is written with Russian's letters,
# as нужно is of Bulgarian, было of Belarusian, его of Serbian and эти of Kyrgyz.
_ONLY_RUSSIAN = re.compile(
    r" (?:что(?:бы)?|эт(?:[оау]|о(?:го|й|м|му|т)|и(?:х|м|ми))|если|только|также|когда"
    r"|котор(?:ы[йемх]|ыми|ая|ую|о(?:[ейм]|го|му))|очень|буд[еу]т|есть|может|могут|ещ[её]"
    r"|её|всё|лишь|быть|были?|сейчас|теперь|здесь|почему|поэтому|более|является)[ ,.]"
)
# Bulgarian may quote such a word, and has no letter that Russian lacks.
_BULGARIAN = re.compile(r"ъ(?![еёюя])| с?е ")


def is_unmistakable(text: str) -> bool:
    """No other letters, and a function word that only Russian has."""
    return bool(_ONLY_RUSSIAN.search(text)) and not (
        _NOT_PLAIN.search(text) or _BULGARIAN.search(text)
    )
