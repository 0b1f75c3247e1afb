"""What the four default models share: a lexicon, linear heads, and maybe an embedding."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy
from thinc.api import Model, to_numpy

from ...lang.profile import Cues
from ...text.indexed import TextUnits, Units
from ..estimator import Estimator, wrap_estimator
from .correction import Correction, Inputs
from .features.batch import Batch
from .linear import LinearHeads
from .versions import LATEST, RELEASE_0_1, check_version, with_version


class LexicalEstimator(Estimator):
    """Its state holds the lexicon, so later edits of that don't change a saved model.

    `embed` is any model that gives a vector for each unit. It is not trained.
    """

    name: str
    state: dict[str, Any]
    _heads: LinearHeads

    def __init__(self, embed: Model | None = None) -> None:
        self.embed = embed

    def set_state(self, state: dict[str, Any] | None) -> None:
        if state is not None:
            check_version(state, self.name)
            self.state = state
            if "linear" in state:  # a model for other labels may be all correction
                self._heads = LinearHeads(state["linear"])
            self._corrections = list(map(Correction, state.get("corrections", ())))

    def upgrade(self, lang: str) -> None:
        if self.state is not None and "version" not in self.state:
            self.set_state(with_version(self.state, self.name, lang))

    @property
    def is_from_release_0_1(self) -> bool:
        return self.state["version"] == RELEASE_0_1

    def frozen(self) -> Any:
        """A copy for `explain` that shares the weights, and that no training changes."""
        copy = object.__new__(type(self))
        # Evidence needs no encoder, and each Doc would keep it in memory.
        vars(copy).update(vars(self), embed=None)
        return copy

    @abstractmethod
    def fit_corrections(self, X: Any, Y: Any) -> list[dict[str, Any] | None]:
        """On top of all that it has, earlier corrections included."""

    def adapt(self, X: Any, Y: Any) -> bool:
        """Whether the data gave it something to correct."""
        if new := list(filter(None, self.fit_corrections(X, Y))):
            old = self.state.get("corrections", ())
            self.set_state(self.state | {"corrections": [*old, *new]})
        return bool(new)

    def corrected(
        self,
        logits: numpy.ndarray,
        inputs: Callable[[numpy.ndarray], Inputs],
        kind: str | None = None,
    ) -> numpy.ndarray:
        for correction in self._corrections:
            if correction.state.get("kind") == kind and len(logits):
                logits = logits + correction(inputs(logits), len(logits))
        return logits

    def read(self, X: Sequence[Units | TextUnits]) -> Batch:
        # Release 0.1 had the same cues for every language.
        cues = Cues() if self.is_from_release_0_1 else None
        return Batch(X, self.state["lexicon"], cues)

    def vectors(self, batch: Batch) -> numpy.ndarray | None:
        return None if self.embed is None else to_numpy(self.embed.predict(batch.X))

    def as_model(self) -> Model:
        layers = [] if self.embed is None else [self.embed]
        bundled = f"{self.name}_accuracy" if layers else self.name
        return wrap_estimator(f"argmine_{self.name}", self, layers, bundled=bundled)


def new_state(batch: Batch, **weights: Any) -> dict[str, Any]:
    return {"version": LATEST, "lexicon": batch.lexicon.source, **weights}


def version_weights(groups: numpy.ndarray) -> numpy.ndarray:
    """Per document: less where a text comes in several versions or translations."""
    return numpy.bincount(groups)[groups] ** -0.5
