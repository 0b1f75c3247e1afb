"""What Chinese posts and PDFs add to a text."""

import re
from collections.abc import Iterator

from ...text import noise
from ...text.characters import HAN
from ...text.edits import Edit
from ...text.noise import Hide, Pattern, Unmark
from ...text.rules import ReadingRules
from .faces import face_codes

# Unicode's normal forms mend the Kangxi radicals, but not those of the supplement.
_PAIRS = (
    "⺁厂 ⺇几 ⺊卜 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺗心 ⺛旡 ⺜日 ⺝月 ⺞歹 ⺠民 ⺢水 ⺧牛 "
    "⺩王 ⺫目 ⺬示 ⺮竹 ⺯糸 ⺶羊 ⺷羊 ⺸羊 ⺹老 ⺻聿 ⺼肉 ⺽臼 ⻁虎 ⻃西 ⻄西 ⻅见 ⻆角 ⻇角 "
    "⻉贝 ⻊足 ⻋车 ⻑长 ⻒长 ⻓长 ⻔门 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻞食 ⻟食 ⻡首 ⻢马 "
    "⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫齐 ⻬齐 ⻭齿 ⻮齿 ⻯龙 ⻰龙 ⻱龟 ⻲龟"
)
_RADICALS = {pair[0]: pair[1] for pair in _PAIRS.split()}
_RADICAL = re.compile("[\u2e80-\u2ef3]")


def radicals(text: str) -> Iterator[Edit]:
    for match in _RADICAL.finditer(text):
        yield *match.span(), _RADICALS.get(match[0], match[0])


_NAME = r"[\w·-]{1,30}"
_TOPIC = r"#[^#\n]{1,40}#"
_NOISE = (
    # Without a space or a colon, nothing tells where a Chinese name ends.
    Pattern(
        rf"(?:回[复覆] ?)?@(?:{_NAME}(?= |:|@|//|$)|[\w·-]{{1,4}}(?=[,。!?、)])"
        r"|[A-Za-z\d_-]+):?",
        ("@",),
    ),
    Pattern(
        rf"^ *回[复覆] ?(?!如下|意见|内容|[称说是为中的]){_NAME} ?:|^ *(?:回[复覆]|引用) ?\d+ ?楼[:,]?",
        ("回", "楼"),
    ),
    Pattern(
        r"(?<![^\n:])(?:转发微博|轉發微博|Repost)。?(?= *(?://|$))", ("微博", "Repost")
    ),
    Pattern(
        r"O?网页链接|(?:\.{3}|…+)?(?:展开|收起)全文[cd]?(?= *$)|(?<!\S)L\S{1,30}的微博视频",
        ("网页链接", "全文", "微博视频"),
    ),
    # A topic before or after the text. One inside a sentence is a part of it.
    Pattern(
        rf"^(?: *{_TOPIC})+(?![的是,])|【(?:{_TOPIC})+】"
        rf"|(?<=[。!?…)\] ])(?:{_TOPIC} ?){{1,10}}(?![{HAN}])",
        ("#",),
    ),
)
_CHAINS = Pattern(rf"// ?@{_NAME} ?:?", ("@",))
_KAOMOJI = Pattern(
    rf"[oO╮ヽ\\]?\((?=[^()\n]{{0,12}}[▽∀ω﹏□∩≧╯Д^_°])[^()\n\d{HAN}]{{2,14}}\)[oO╭ノ/~]*",
    tuple("▽∀ω﹏□∩≧╯Д^_°"),
)
_CLAUSE = re.compile(r"\w{4}$")


def _ends_sentence(text: str, start: int, end: int) -> bool:
    if "//" in text[start:end]:
        return True
    return (
        bool(_CLAUSE.search(text, max(0, start - 4), start)) and text[end] not in "的了"
    )


READING_RULES = ReadingRules(
    steps=(
        radicals,
        noise.MARKDOWN_LINKS,
        Hide(
            noise=(*noise.COMMON, *_NOISE),
            closing=(
                *(_CHAINS, face_codes, _KAOMOJI),
                *(noise.EMOJIS, *noise.EMOTICONS, noise.bracket_smileys),
            ),
            ends_sentence=_ends_sentence,
            full_stop="。",
            space="",
        ),
        Unmark(Pattern(r"#([^#\n]{1,40})#", ("#",))),
    )
)
