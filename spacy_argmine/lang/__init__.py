"""All that is particular to a language: a folder for each, named by its code.

A folder's `__init__.py` defines `PROFILE`. Beside it may stand a `lexicon.txt`, and
bundled weights in `weights/`. A language without a folder gets the rules of `xx`.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ..text.rules import provide_rules
from .profile import Profile
from .ru import tokenizer as _ru  # noqa: F401  (it registers its name)
from .zh import tokenizer as _zh  # noqa: F401  (it registers its name)

_profiles: dict[str, Profile] = {}


@cache
def _folders(*paths: str) -> list[str]:
    return [module.name for module in iter_modules(paths) if module.ispkg]


def get_profile(code: str | None) -> Profile:
    code = str(code)
    if code not in _profiles:
        folder = code if code in _folders(*__path__) else "xx"
        _profiles[code] = import_module(f".{folder}", __name__).PROFILE
    return _profiles[code]


provide_rules(lambda code: get_profile(code).reading_rules)


def default_languages() -> list[str]:
    """The codes of the languages that have a default pipeline."""
    return list(_default_languages(*__path__))


@cache
def _default_languages(*paths: str) -> list[str]:
    return [code for code in _folders(*paths) if get_profile(code).components]
