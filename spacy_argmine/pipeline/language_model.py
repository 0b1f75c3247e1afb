"""What changes in a default pipeline when a language model gives its labels."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..about import __version__
from ..models.llm.architecture import ARCHITECTURE
from ..models.llm.client import check_installed
from ..models.llm.settings import Settings

_SCORER = "paragraph_arg_scorer"
_ASKING = "adu_stance_classifier", "argument_linker", _SCORER, "topic_stance_classifier"


def checked_llm(llm: Mapping[str, Any]) -> dict[str, Any]:
    """The settings as plain data, and free of any key, so that they may travel."""
    settings = vars(Settings.make(llm))
    return {name: settings[name] for name in llm}


def llm_configs(components: Sequence[str], llm: Mapping[str, Any]) -> dict[str, Any]:
    """Each component's config, in the order that they are to run."""
    config = {"model": {"@architectures": ARCHITECTURE, **checked_llm(llm)}}
    check_installed()
    # The scorer comes last, where the request about the units has answered it too.
    ordered = sorted(components, key=_SCORER.__eq__)
    return {name: config if name in _ASKING else {} for name in ordered}


def llm_meta(llm: Mapping[str, Any], sources: list[dict[str, str]]) -> dict[str, Any]:
    """Records name the model that labelled them, in a form that a package may have."""
    name = "_".join(["argmine_llm", *re.findall("[a-z0-9]+", llm["model"].lower())])
    return {
        "name": name,
        "requirements": [f"spacy-argmine[llm]>={__version__}"],
        # Its only weights are the segmenter's, which read no non-commercial text.
        "license": "CC BY-SA 4.0",
        "sources": [source for source in sources if "-NC" not in source["license"]],
    }
