"""Thinc models. Importing them registers their architectures and nothing more."""

from . import fishcheva, transformer  # noqa: F401
