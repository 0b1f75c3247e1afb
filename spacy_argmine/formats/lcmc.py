"""The XML of the Lancaster Corpus of Mandarin Chinese."""

from typing import NamedTuple

from .markup import parse_xml, required


class Word(NamedTuple):
    text: str
    pos: str
    is_punct: bool  # a <c>, not a <w>


class Paragraph(NamedTuple):
    sample: str  # "B01"
    number: int  # from 1 within the sample
    sentences: list[list[Word]]

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)


def read(data: bytes, file: str, encoding: str | None = None) -> list[Paragraph]:
    """Every paragraph of one category's file. Some are empty, or only a <gap>."""
    paragraphs = []
    for sample in parse_xml(data, file, "LCMC", encoding).iter("file"):
        name = required(sample, "ID", file)
        for number, paragraph in enumerate(sample.iter("p"), 1):
            sentences: dict[object, list[Word]] = {}
            for word in paragraph.iter("w", "c"):
                if text := (word.text or "").strip():
                    sentences.setdefault(word.getparent(), []).append(
                        Word(text, word.get("POS", ""), word.tag == "c")
                    )
            paragraphs.append(Paragraph(name, number, list(sentences.values())))
    return paragraphs
