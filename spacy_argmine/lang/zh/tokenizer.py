"""The tokenizer of the default Chinese pipeline."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy
from spacy.lang.zh import ChineseTokenizer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab

from ...text.characters import CharacterTable, code_points
from ...text.indexed import made_from

_GAP = re.compile(r"\s+")


def _tokens(text: str, hashes: numpy.ndarray) -> tuple[list[Any], list[bool]]:
    """The words and spaces of spaCy's character segmenter. White space has no hash."""
    characters, free = hashes.tolist(), 0
    words: list[int | str] = []
    spaces: list[bool] = []
    for start in numpy.logical_not(hashes).nonzero()[0].tolist():
        if start < free:
            continue
        words += characters[free:start]
        spaces += [False] * (start - free)
        free = _GAP.match(text, start).end()  # type: ignore[union-attr]
        if start and text[start] == " ":
            spaces[-1], start = True, start + 1
        if start < free:
            words.append(text[start:free])
            spaces.append(False)
    return words + characters[free:], spaces + [False] * (len(text) - free)


def _hash(vocab: Vocab, character: str) -> list[int]:
    """Asking for it adds the character to the vocabulary."""
    return [0 if character.isspace() else vocab[character].orth]


class CharacterTokenizer(ChineseTokenizer):
    """spaCy's own takes time that grows with the square of a text's length."""

    @cached_property
    def _hashes(self) -> CharacterTable:
        """A Doc is built six times as fast from hashes as from strings."""
        return CharacterTable(partial(_hash, self.vocab), 1)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_hashes"}

    def __call__(self, text: str) -> Doc:
        words, spaces = _tokens(text, self._hashes[code_points(text)][:, 0])
        try:
            doc = Doc(self.vocab, words, spaces)
        except KeyError:  # a memory zone has ended, or the vocabulary is another
            for character in dict.fromkeys(text):
                _hash(self.vocab, character)
            doc = Doc(self.vocab, words, spaces)
        return made_from(text, doc)


@registry.tokenizers("spacy_argmine.CharacterTokenizer.v1")
def create_character_tokenizer() -> Callable[[Language], CharacterTokenizer]:
    return lambda nlp: CharacterTokenizer(nlp.vocab)
