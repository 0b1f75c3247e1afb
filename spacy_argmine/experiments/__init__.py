"""Corpus preparation, cross-validation and the papers' tables."""
