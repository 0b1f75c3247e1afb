"""Thinc models. Importing them registers their architectures and nothing more."""

from . import fishcheva, linker, paragraph, segmenter, stance, transformer  # noqa: F401
