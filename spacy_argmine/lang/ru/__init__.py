"""Russian."""

from pathlib import Path

from ...text.lexicon import MarkerRules
from ..profile import Cues, Profile
from .clauses import CUT_RULES
from .morphology import all_forms, is_known, lexemes
from .noise import READING_RULES
from .sentences import split_sentences
from .words import is_unmistakable

PROFILE = Profile(
    name="Russian",
    folder=Path(__file__).parent,
    split_sentences=split_sentences,
    marker_rules=MarkerRules(
        negators=frozenset({"не", "ни"}),
        transparent=frozenset(
            {"очень", "так", "столь", "совсем", "слишком", "особо", "всегда"}
        ),
        inflect=all_forms,
    ),
    cues=Cues(conjunctions=("и", "а", "но", "или")),
    reading_rules=READING_RULES,
    cut_rules=CUT_RULES,
    lexemes=lexemes,
    tokenizer="spacy_argmine.RussianTokenizer.v1",
    example_phrase=r"\b(?:например|к примеру|(?:в качестве|для) примера)\b",
    is_word=is_known,
    is_unmistakable=is_unmistakable,
    components=(
        "discourse_marker_matcher",
        "adu_segmenter",
        "adu_stance_classifier",
        "argument_linker",
    ),
)
