"""The versions of the default models' saved states, and the way to the newest layout."""

from typing import Any

# A state's "version" tells how its weights were trained, and so how they are run.
RELEASE_0_1, LATEST = 1, 2

# What states without a version took from their language.
_THESIS_WEIGHTS = {"zh": {"restatement_weight": 0.05, "layout_weight": 0.75}}
_OTHER_THESIS_WEIGHTS = {"restatement_weight": 1.0, "layout_weight": 0.0}


def check_version(state: dict[str, Any], model: str) -> None:
    if (version := state.get("version", LATEST)) > LATEST:
        raise ValueError(
            f"The saved {model} model has version {version}, but this spacy-argmine "
            f"runs versions up to {LATEST}. Upgrade spacy-argmine."
        )


def with_version(state: dict[str, Any], model: str, lang: str) -> dict[str, Any]:
    """A state that was saved without a version, whose keys show which it has."""
    is_old = {
        "paragraph": "whole_words" not in state,
        "stance": "network" in state,
        # A small training set gave no points either, and such weights ran alike.
        "linker": "points" not in state,
    }.get(model)
    state = {key: value for key, value in state.items() if key != "whole_words"}
    if state.get("decisions"):
        weights = _THESIS_WEIGHTS.get(lang, _OTHER_THESIS_WEIGHTS)
        state["decisions"] = state["decisions"] | weights
    return state | {"version": RELEASE_0_1 if is_old else LATEST}
