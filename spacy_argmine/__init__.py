"""Argument mining for Chinese and Russian in spaCy."""

from . import models, pipeline  # noqa: F401  (they register their names)
from .about import __version__
from .annotations import register_extensions as _register_extensions
from .pipeline.defaults import load

__all__ = ["__version__", "load"]

_register_extensions()
