"""`spacy-argmine convert`."""
