"""Chinese, in Simplified or Traditional characters."""

from pathlib import Path

from ...text.lexicon import MarkerRules
from ..profile import Cues, CutRules, Profile
from .noise import READING_RULES
from .sentences import split_sentences
from .words import is_unmistakable, is_word, split_words

# Here the negator's character only ends another word: 特别需要, 分别应该.
_FALSE_NEGATORS = "特别 个别 分别 区别 类别 级别 性别 差别 告别 识别 是非 南非 莫不 无不 淹没 沉没"  # fmt: skip

PROFILE = Profile(
    name="Chinese",
    folder=Path(__file__).parent,
    split_sentences=split_sentences,
    marker_rules=MarkerRules(
        negators=frozenset("不没未无别非勿"),
        transparent=frozenset("太很有"),
        false_negators=frozenset(_FALSE_NEGATORS.split()),
    ),
    split_words=split_words,
    example_phrase="例如|比如|譬如|举例|为例",
    cues=Cues(
        pauses=(",", ";", ":", "。", "!", "?", "…"),
        full_stop="。",
        min_content_letters=1,
        content_run=2,
    ),
    # An essay's 中心论点 is its first statement; the conclusion only echoes it.
    restatement_weight=0.05,
    # Its main points are worded just like it.
    layout_weight=0.75,
    reading_rules=READING_RULES,
    cut_rules=CutRules(
        marks=(",", ";"),
        at_bare_links=False,
        signals=(
            *("contrast", "concession", "cause", "conclusion", "example", "purpose"),
            *("opinion", "objection", "refutation", "modal"),
        ),
        min_content=3,
    ),
    is_word=is_word,
    is_unmistakable=is_unmistakable,
    components=(
        "discourse_marker_matcher",
        "paragraph_arg_scorer",
        "adu_segmenter",
        "adu_stance_classifier",
        "argument_linker",
    ),
    tokenizer="spacy_argmine.CharacterTokenizer.v1",
)
