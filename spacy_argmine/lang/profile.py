"""What the rest of the package needs to know about a language."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..text.lexicon import Lexicon, MarkerRules, compile_lexicon
from ..text.normalize import Bounds, NormalText
from ..text.rules import ReadingRules
from ..text.segment import SentenceSplitter, sentences


class Cues(NamedTuple):
    """Marks and words that models look for, as normalised text has them."""

    # These end a phrase.
    pauses: tuple[str, ...] = (",", ";", ":", "—", "-", ".", "!", "?", "…")
    conjunctions: tuple[str, ...] = ()
    full_stop: str = "."
    # Shorter words say little about the topic.
    min_content_letters: int = 5
    # Where a character counts as a word, it takes a run of them to name a thing.
    content_run: int = 1


class CutRules(NamedTuple):
    """Where a unit may begin inside a sentence. A model chooses among those places."""

    marks: tuple[str, ...] = (",", ";", ":", "—", "-")  # after these
    # Also with no mark, before a conjunction or a marker that links two clauses.
    at_bare_links: bool = True
    never_before: tuple[str, ...] = ()
    # If any are given, one of the two clauses needs a marker of these categories.
    # A semicolon needs none.
    signals: tuple[str, ...] = ()
    # The fewest words of a unit, not counting connectives and asides.
    min_content: int = 2
    # Whether a text opens with a clause that belongs to a noun before it.
    is_dependent: Callable[[str], bool] | None = None


@dataclass(frozen=True)
class Profile:
    name: str  # in English, for messages
    folder: Path
    split_sentences: SentenceSplitter
    marker_rules: MarkerRules = MarkerRules()
    cues: Cues = Cues()
    # For training, which saves them with the weights: what a later statement of the
    # thesis counts beside the first, and how far a long text's thesis is told by its
    # place alone, whatever its words.
    restatement_weight: float = 1.0
    layout_weight: float = 0.0
    reading_rules: ReadingRules = ReadingRules()
    cut_rules: CutRules = CutRules()
    # For the report's search: the forms of each word that these are forms of.
    lexemes: Callable[[Iterable[str]], Iterable[list[str]]] | None = None
    # Where a character counts as a word: a text's real words, which join up to it.
    split_words: Callable[[str], list[str]] | None = None
    # A regular expression for what introduces an example, in normalised text.
    example_phrase: str = "(?!)"
    # Whether a run of lower-case letters can be the language's, to recognise a text.
    is_word: Callable[[str], bool] | None = None
    # A quick test that a text, as it was typed, can only be in this language.
    is_unmistakable: Callable[[str], bool] | None = None
    # The default pipeline, if the language has one.
    components: tuple[str, ...] = ()
    tokenizer: str | None = None  # a registered name; else spaCy's own is used

    def sentences(self, text: NormalText) -> list[Bounds]:
        return sentences(text, self.split_sentences)

    def lexicon_source(self) -> str:
        """The text of the bundled lexicon; empty if there is none."""
        path = self.folder / "lexicon.txt"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def lexicon(self, source: str | None = None) -> Lexicon:
        """The bundled lexicon, or another one under this language's rules."""
        source = self.lexicon_source() if source is None else source
        return compile_lexicon(source, self.marker_rules)

    def weights_meta(self) -> dict[str, Any]:
        """The bundled weights' licence and sources, as keys of a pipeline's meta."""
        path = self.folder / "weights" / "meta.json"
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    def weights_path(self, name: str) -> Path:
        return self.folder / "weights" / f"{name}.msgpack"
