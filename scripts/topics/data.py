"""Texts with their stances to topics, for training and for choosing settings.

`assets/topics/*.txt` have two kinds of blocks. `@ NAME` opens a topic: its lines
`for:`, `against:`, `phrase:` and `opposite:` list claims and noun phrases, and each
other line is a mark and a text. `> TEXT` opens a text: each line is a mark and topics.
Marks are + for, - against, 0 neutral and x unrelated; q before one says that the
author only quotes that side. A topic's marks are toward its `for` and `phrase`.

`real*.jsonl` have the same for passages of real documents, by their offsets.
"""

import csv
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

import srsly

from scripts.data.corpora import CORPORA, check_md5
from scripts.data.real_texts import SOURCES, source_texts

FOLDER = Path("assets/topics")
MARKS = {"+": "for", "-": "against", "0": "neutral", "x": "unrelated"}
TURNED = {"for": "against", "against": "for"}
# Whole topics that no weights learn from. So is a tenth of the `>` blocks.
HELD_OUT = {
    *("parking", "checkups", "helmets", "helmet", "curfew", "gmo", "homework"),
    *("online_shopping", "insurance", "ai", "ai_art", "hydro"),
    *("retire", "tcm", "bikes", "prefab", "euthanasia"),
}
_FORMS = ("for", "against", "phrase", "opposite")
# ArgKP's claims nearly all begin "We should", and have no reverse.
_VERBS = {
    "subsidize": "stop funding",
    "legalize": "ban",
    "ban": "allow",
    "prohibit": "allow",
    "introduce": "reject",
    "adopt": "reject",
    "abandon": "keep",
    "abolish": "keep",
    "end": "keep",
    "close": "keep open",
}
_QUOTING = {
    "ru": (
        "«{}», — заявил один из выступавших.",
        "Как рассказала агентству представитель движения, «{}».",
        "На слушаниях звучали и такие слова: «{}».",
        "«{}», — пишет в редакцию читатель.",
        "Собеседник издания привёл свой довод: «{}».",
        "{}, считает депутат городской думы.",
        "{}, сообщила изданию жительница района.",
        "Глава комитета выступил в четверг. «{}», — подчеркнул он.",
        "«{}», — говорится в заявлении организации.",
        "{}, утверждают участники акции.",
    ),
    "zh": (
        "一位市民对记者说：“{}。”",
        "“{}。”受访者王先生表示。",
        "有网友留言称，{}。",
        "据报道，与会代表认为，{}。",
        "该负责人指出，{}。",
        "会上，有委员发言说，{}。",
        "“{}”，张女士对本报记者说。",
        "该协会在声明中强调，{}。",
    ),
}


class Item(NamedTuple):
    """A text, and the ways to put one topic to it."""

    lang: str
    source: str
    group: str  # what is held out as a whole
    text: str
    label: str  # toward the forms `for` and `phrase`
    quoted: bool
    forms: dict[str, list[str]]


class Case(NamedTuple):
    item: Item
    claim: str
    side: str  # that the text speaks for

    @property
    def label(self) -> str:
        """The author's own side."""
        return "neutral" if self.item.quoted else self.side


def case(item: Item, form: str, random: Random) -> Case:
    turned = form in ("against", "opposite")
    side = TURNED.get(item.label, item.label) if turned else item.label
    return Case(item, random.choice(item.forms[form]), side)


def quoted(item: Item, random: Random) -> Item:
    text = random.choice(_QUOTING[item.lang]).format(item.text.rstrip(".。"))
    return item._replace(text=text, quoted=True)


def any_form(item: Item, random: Random) -> Case:
    return case(item, random.choice(list(item.forms)), random)


def _item(
    lang: str, source: str, group: str, text: str, mark: str, forms: dict[str, Any]
) -> Item:
    forms = {form: forms[form] for form in _FORMS if forms.get(form)}
    return Item(lang, source, group, text, MARKS[mark[-1]], mark[0] == "q", forms)


def written_items() -> Iterator[Item]:
    for path in sorted(FOLDER.glob("*.txt")):
        where = path.name[:2], path.stem
        for line in path.read_text("utf-8").splitlines():
            mark, _, rest = line.partition(" ")
            if mark == "@":
                group, text, forms = rest, "", {}
            elif mark == ">":
                group, text = f"post {crc32(rest.encode())}", rest
            elif mark.endswith(":"):
                forms[mark[:-1]] = rest.split(" | ")
            elif text:
                for topic in rest.split(" | "):
                    yield _item(*where, group, text, mark, {"for": [topic]})
            else:
                yield _item(*where, group, rest, mark, forms)


def is_held_out(item: Item) -> bool:
    kind, _, number = item.group.partition(" ")
    return int(number) % 10 == 0 if kind == "post" else item.group in HELD_OUT


def is_hard(item: Item) -> bool:
    """Its claim differs from the reverse by an antonym alone, or restates a complaint.

    Going by tone gets these wrong. They have the last round of training.
    """
    return "antonyms" in item.source or "restated" in item.source


def training_items() -> list[Item]:
    return [*(i for i in written_items() if not is_held_out(i)), *real_items("train")]


def development_items() -> list[Item]:
    """Runs of real sentences, none left out, of documents that nothing learns from."""
    files = sorted(FOLDER.glob("real_dev_*.jsonl"))
    return [item for path in files for item in real_items("train", path.name)]


def real_items(split: str, file: str = "real.jsonl") -> Iterator[Item]:
    """Sentences of the "train" sources, or whole documents of the "test" ones."""
    sources = {s.name: (lang, s) for lang in SOURCES for s in SOURCES[lang]}
    rows: Any = srsly.read_jsonl(FOLDER / file)
    for row in rows:
        name, _, id_ = row["doc"].partition("/")
        lang, source = sources[name]
        if source.split == split:
            text = source_texts(source, CORPORA).get(id_, "")
            check_md5(text, row, row["doc"])
            for start, end, mark in row["passages"]:
                yield _item(lang, "real", row["doc"], text[start:end], mark, row)


def argkp_items() -> Iterator[Item]:
    for part in "train", "dev":
        with (CORPORA / f"arguments_{part}.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                claim = row["topic"]
                forms = {"for": [claim], "against": [_negated(claim)]}
                _, _, verb, subject = claim.split(" ", 3)
                if claim.startswith("We should") and verb in _VERBS:
                    forms["against"].append(f"We should {_VERBS[verb]} {subject}")
                    favours = _VERBS[verb] in ("stop funding", "ban", "reject")
                    forms["phrase" if favours else "opposite"] = [subject]
                mark = "+" if row["stance"] == "1" else "-"
                yield _item("en", "argkp", claim, row["argument"], mark, forms)


def _negated(claim: str) -> str:
    return claim.replace(" should ", " should not ", 1)
