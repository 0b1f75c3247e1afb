"""Normalisation, paragraphs, sentences, morphology and lexicon matching."""
