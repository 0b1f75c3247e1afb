"""Texts that are read together give what each gives alone."""

import random

import pytest

from spacy_argmine.lang import get_profile
from spacy_argmine.text.indexed import IndexedText, split_words

PIECES = ["мост", "a", "桥", "1", "_", "http://", "https://", "www.", *"--.,)/  \n😀"]


def test_words_are_those_of_the_pattern():
    rng = random.Random(0)
    texts = ["".join(rng.choices(PIECES, k=rng.randrange(12))) for _ in range(2000)]
    for text in IndexedText.many(texts, None):
        assert text.words == split_words(text.lower)
        lines = text.lower.split("\n")
        before = (split_words("\n".join(lines[:i])) for i in range(len(lines)))
        assert text.line_starts == sorted(set(map(len, before)))


@pytest.mark.parametrize("lang", ["ru", "zh"])
def test_every_marker_is_found_among_many_texts(lang):
    lexicon = get_profile(lang).lexicon()
    markers = sorted({marker for marker, _, _ in lexicon.kinds})
    texts = [f"{marker}, 1" for marker in markers]
    # Halves of one marker in two texts are no marker.
    texts += [half for marker in markers[::9] for half in (marker[:2], marker[2:])]
    together = IndexedText.many(texts, lang)
    lexicon.find_all(together)
    found = list(map(lexicon.find, together))
    assert all(found[: len(markers)])
    assert found == [lexicon.find(IndexedText(text, lang)) for text in texts]
