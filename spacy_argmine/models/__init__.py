"""Thinc models. Importing them registers their architectures and nothing more."""
