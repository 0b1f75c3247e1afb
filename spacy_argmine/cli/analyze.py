"""`spacy-argmine analyze`."""
