"""The tokenizer of the default Russian pipeline."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.util import compile_prefix_regex, compile_suffix_regex, registry

from ...text.tokenizer import LinearTokenizer

# A unit or a marker can only begin with a token, and `деревья!Дышать` is one to spaCy.
_GLUED = (
    r'(?<=\w)[.…»"]*[!?,;:)\]][.!?…,)\]»"]*(?=[«"]?[А-Яа-яЁё])',
    r'(?<=\w\w)[»"]?\.[»"]?(?=[«"]?[А-ЯЁ])',
)

# spaCy's 10,000 hold too few of the forms of Russian words. Each takes some 100 bytes.
_CACHED_WORDS = 100_000


def _past_letters(rules: Iterable[str]) -> re.Pattern[str]:
    """Only a number's unit begins with a Russian letter, so no rule is tried at others."""
    return re.compile(rf"(?!(?<![0-9])[А-яЁё])(?:{'|'.join(rules)})")


@registry.tokenizers("spacy_argmine.RussianTokenizer.v1")
def create_russian_tokenizer() -> Callable[[Language], LinearTokenizer]:
    def create(nlp: Language) -> LinearTokenizer:
        defaults: Any = nlp.Defaults
        suffixes = [compile_suffix_regex(defaults.suffixes).pattern]
        infixes = [*_GLUED, *defaults.infixes]
        return LinearTokenizer(
            nlp.vocab,
            rules=defaults.tokenizer_exceptions,
            prefix_search=compile_prefix_regex(defaults.prefixes).search,
            suffix_search=_past_letters(suffixes).search,
            infix_finditer=_past_letters(infixes).finditer,
            token_match=defaults.token_match,
            url_match=defaults.url_match,
            max_cache_size=_CACHED_WORDS,
        )

    return create
