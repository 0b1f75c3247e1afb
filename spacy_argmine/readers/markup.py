"""The text of HTML, where all of it counts: in a cell, or embedded in another file."""

import re
from html import unescape
from html.entities import html5
from html.parser import HTMLParser

from ..text.wrapping import join_lines

_BLOCKS = {
    *("p", "div", "br", "hr", "li", "ul", "ol", "dl", "dt", "dd", "pre", "blockquote"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "table", "tr", "td", "th", "caption"),
    *("article", "section", "header", "footer", "aside", "figure", "figcaption"),
}
_UNSEEN = {"script", "style", "title", "template", "noscript", "xml"}
_TAG = re.compile(r"<(/?)([a-z][\w:-]{0,30})(?:\s([^<>]{0,5000}))?/?>", re.I | re.A)
_TAG_OR_BRACKET = re.compile(
    rf"{_TAG.pattern}|<!--(?:(?!<!--).)*?-->|<![a-z\[][^<>]{{0,200}}>|<",
    re.I | re.A | re.S,
)
# Only with the semicolon: in a link, "&copy=1" is no entity.
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,31});")


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__(convert_charrefs=True)
        self.blocks: list[list[str]] = [[]]
        self._unseen = self._flowing = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._edge(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        self._edge(tag, opens=False)

    def _edge(self, tag: str, opens: bool) -> None:
        if tag in _UNSEEN:
            self._unseen = opens
        elif tag in _BLOCKS:
            self.end_block()
            if tag != "br":
                self._flowing = opens and tag not in ("div", "pre", "hr")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.blocks[-1].append(data)

    def end_block(self) -> None:
        """Outside a paragraph's tags, a line break is the writer's own."""
        lines = [line.strip() for line in "".join(self.blocks.pop()).split("\n")]
        block: list[str] = []
        for line in filter(None, lines):
            if block:
                block.append(join_lines(block[-1], line) if self._flowing else "\n")
            block.append(re.sub("[ \t\xa0]+", " ", line))
        self.blocks += block, []


def html_text(html: str) -> str:
    """A line for each paragraph."""
    parser = _Text()
    parser.feed(html)
    parser.close()
    parser.end_block()
    return "\n".join(filter(None, map("".join, parser.blocks)))


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        known = match[1][0] == "#" or f"{match[1]};" in html5
        return unescape(match[0]).replace("\xa0", " ") if known else match[0]

    return _ENTITY.sub(character, text)


def without_markup(text: str) -> str:
    """The text of what may be HTML. `a < b`, `<3` and `<name>` are no markup."""
    if "<" not in text and "&" not in text:
        return text
    if not _tag_names(text):
        # Feeds escape their HTML once more.
        text = _unescaped(text)
    if not (names := _tag_names(text)):
        return text

    def escaped(match: re.Match[str]) -> str:
        is_markup = match[2].lower() in names if match[2] else match[0] != "<"
        return match[0] if is_markup else match[0].replace("<", "&lt;")

    source = re.sub(r"&(?!#?\w+;)", "&amp;", text)
    return html_text(_TAG_OR_BRACKET.sub(escaped, source))


def _tag_names(text: str) -> set[str]:
    """Those that are closed, have an attribute with a value, or need neither."""
    return {
        name.lower()
        for closing, name, attributes in _TAG.findall(text)
        if closing
        or re.search(r"""\w=["'\w/#]""", attributes)
        or (name.lower() in (*_BLOCKS, "wbr") and not attributes.strip(" /"))
    }
