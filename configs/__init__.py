"""Training configs. The wheel carries this folder as `spacy_argmine.configs`."""
