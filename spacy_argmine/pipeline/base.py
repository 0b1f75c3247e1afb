"""What the trainable components share: bundled weights, fitting and saving."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import FORMAT_VERSION, ModelUnavailable, check_format_version
from ..lang import Profile, default_languages, get_profile
from ..models.estimator import Estimator
from ..text.indexed import indexed_text

# Larger batches take more memory, and are hardly faster.
BATCH_CHARS = 50_000


@dataclass
class _Updates:
    """What `update` has given to a model that learns from all its data at once."""

    before: bytes  # the component without them
    examples: dict[int, Example] = field(default_factory=dict)  # by their gold
    learned: int = 0


class ArgminePipe(TrainablePipe):
    """A component whose model is bundled, fitted in `initialize`, or updated."""

    training_config: str  # the config that error messages point to; may hold {lang}
    # For a model that serves any component: what it is asked, and its output's labels.
    task: tuple[str, tuple[str, ...]]

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        scorer: Callable | None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.spans_key = spans_key
        self.scorer = scorer
        # Only what training decides: settings come from the pipeline's config.
        self.cfg: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "labels": [],
            "fitted": False,
        }
        self._fitted_texts: set[int] = set()
        self._updates: _Updates | None = None
        if "task" in model.attrs:
            model.attrs["task"], labels = self.task
            self.cfg.update(labels=list(labels), fitted=True)

    def __reduce__(self) -> tuple[Any, ...]:
        # The base class is compiled, and its fields are not in __dict__.
        self._learn_updates()
        fields = (self.vocab, self.model, self.name, self.cfg, self.scorer)
        return _new_pipe, (type(self),), (fields, vars(self) | {"_updates": None})

    def __setstate__(self, state: tuple[tuple[Any, ...], dict[str, Any]]) -> None:
        self.vocab, self.model, self.name, self.cfg, self.scorer = state[0]
        self.__dict__.update(state[1])

    @property
    def language(self) -> Profile:
        return get_profile(self.vocab.lang)

    @property
    def labels(self) -> tuple[str, ...]:
        self._load_bundled()
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> None:
        """Labels always come from the gold data, so `init labels` has none to save."""
        return None

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Like spaCy's, but long Docs make small batches, and a bad one fails alone."""
        for docs in bounded_batches(stream, batch_size):
            yield from self._annotate(docs)

    def _annotate(self, docs: list[Doc]) -> list[Doc]:
        try:
            self.set_annotations(docs, self.predict(docs))
            return docs
        except ModelUnavailable:
            raise
        except Exception as error:
            if len(docs) == 1:
                self.get_error_handler()(self.name, self, docs, error)
                return []
        return [done for doc in docs for done in self._annotate([doc])]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, **{**kwargs, "spans_key": self.spans_key})

    def training_data(
        self, examples: Sequence[Example]
    ) -> tuple[Any, Any, list[str]] | None:
        """The model's X and Y and the labels in them; None if there is no gold."""
        raise NotImplementedError

    def check_labels(self, labels: Sequence[str]) -> None:
        """Raise if a model can't be fitted anew with only these."""

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        """Fit anew on the examples' gold data. Without any, keep what is there."""
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        examples = list(get_examples())
        data = self.training_data(examples)
        if data is not None and not self.model.attrs.get("pretrained"):
            X, Y, labels = data
            self.check_labels(labels)
            self.model.initialize(X=X, Y=Y)
            self.cfg.update(format_version=FORMAT_VERSION, labels=labels, fitted=True)
            self._fitted_texts, self._updates = _fingerprints(examples), None

    @property
    def is_adaptable(self) -> bool:
        return hasattr(self.model.attrs.get("estimator"), "adapt")

    def adapt(self, examples: Sequence[Example]) -> bool:
        """Go on from the weights that there are. False if they stay as they were."""
        if not self.is_adaptable:
            raise ValueError(
                f"'{self.name}' can be adapted only with its default model."
            )
        self.require_weights()
        self._updates = None
        data, estimator = self.training_data(examples), self.model.attrs["estimator"]
        if data is None or not estimator.adapt(*data[:2]):
            return False
        labels = getattr(estimator, "labels", self.cfg["labels"])
        self.cfg.update(format_version=FORMAT_VERSION, labels=labels)
        return True

    @contextmanager
    def adapting(self) -> Iterator[None]:
        """Inside this, a slow model may keep what it reads, for several adaptations."""
        yield

    def _collect(self, examples: Sequence[Example]) -> None:
        if self._updates is None:
            self._load_bundled()
            can_learn = self.is_adaptable and self.cfg["fitted"]
            if not can_learn or self.training_data(examples) is None:
                raise self._untrainable(examples)
            self._updates = _Updates(self.to_bytes())
        for example in examples:
            gold = example.reference
            units = gold.spans.get(self.spans_key, ())
            key = gold.text, *((u.start_char, u.end_char, u.label) for u in units)
            self._updates.examples.setdefault(hash(key), example)

    def _learn_updates(self) -> None:
        """Only when the model is needed, since each time it learns them all anew."""
        updates = self._updates
        if updates is not None and updates.learned < len(updates.examples):
            self.from_bytes(updates.before)
            count = len(updates.examples)
            changed = self.adapt(list(updates.examples.values()))
            self._updates, updates.learned = updates, count
            outcome = "is adapted to" if changed else "gains nothing from"
            util.logger.warning("'%s' %s %d documents.", self.name, outcome, count)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """A fit-once model is adapted, unless `initialize` has just fitted it."""
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if not self._fitted_texts:
            self._collect(examples)
        elif not _fingerprints(examples) <= self._fitted_texts:
            warnings.warn(
                f"'{self.name}' learns only in initialize, and update got texts that "
                "it didn't see there. Pass all training data to nlp.initialize.",
                stacklevel=2,
            )
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def _untrainable(self, examples: Sequence[Example]) -> ValueError:
        if self.model.attrs.get("pretrained"):
            return ValueError(
                f"Training would not change '{self.name}': a language model learns "
                "nothing here. List the component in [training] frozen_components."
            )
        if self.training_data(examples) is None:
            return ValueError(
                f"Training would not change '{self.name}': the examples have no gold "
                f"annotation for it under doc.spans['{self.spans_key}']. Add it (see "
                "`spacy-argmine convert`), set spans_key to the key that they use, or "
                "list the component in [training] frozen_components."
            )
        return ValueError(
            f"Training would not change '{self.name}': its model is fitted in "
            "initialize, which has not seen this data. Call nlp.initialize(lambda: "
            "examples). In a config, use `factory` instead of `source`, or list the "
            "component in [training] frozen_components."
        )

    def _bundled_path(self) -> Path | None:
        name = self.model.attrs.get("bundled")
        return self.language.weights_path(name) if name else None

    def _load_bundled(self) -> None:
        self._learn_updates()
        path = None if self.cfg["fitted"] else self._bundled_path()
        if path is not None and path.exists():
            self.from_bytes(path.read_bytes())

    def require_weights(self) -> None:
        self._load_bundled()
        if self.cfg["fitted"]:
            return
        name = self.model.attrs.get("bundled")
        found = [
            code
            for code in default_languages()
            if get_profile(code).weights_path(str(name)).exists()
        ]
        if name is None:
            cause = "its model is not the default one, and is not trained"
        elif found:
            cause = (
                f"it has no weights for the language '{self.vocab.lang}'; the bundled "
                f"ones are for spacy.blank('{found[0]}')"
            )
        else:
            cause = "no weights for it come with spacy-argmine"
        # Any language can train with the Russian configs, by `--nlp.lang`.
        lang = self.vocab.lang if self.vocab.lang in default_languages() else "ru"
        config = self.training_config.format(lang=lang)
        raise ValueError(
            f"Can't run '{self.name}': {cause}. To train it on your own data, run "
            f"`spacy train {config}.cfg` (get the config with "
            f"`spacy-argmine config {config}`), or call "
            "nlp.initialize(lambda: examples)."
        )

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        # Saved with its weights, a pipeline gives the same results in later releases.
        self._load_bundled()
        writers: dict[str, Any] = {
            "cfg": lambda: self.cfg,
            "model": self.model.to_bytes,
        }
        return util.to_bytes(writers, exclude)

    def from_bytes(
        self, bytes_data: bytes, *, exclude: Iterable[str] = ()
    ) -> "ArgminePipe":
        readers = {"cfg": self._restore_cfg, "model": self._restore_model}
        util.from_bytes(bytes_data, readers, exclude)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._load_bundled()
        writers = {
            "cfg": lambda file: srsly.write_json(file, self.cfg),
            "model": self.model.to_disk,
        }
        util.ensure_path(path).mkdir(parents=True, exist_ok=True)
        util.to_disk(path, writers, exclude)

    def from_disk(
        self, path: str | Path, *, exclude: Iterable[str] = ()
    ) -> "ArgminePipe":
        readers = {
            "cfg": lambda file: self._restore_cfg(srsly.read_json(file)),
            "model": lambda file: self._restore_model(file.read_bytes()),
        }
        util.from_disk(path, readers, exclude)
        return self

    def _restore_cfg(self, cfg: Any) -> None:
        check_format_version(cfg.get("format_version"), f"The saved '{self.name}'")
        self.cfg = dict(cfg)

    def _restore_model(self, data: bytes) -> None:
        saved = srsly.msgpack_loads(data)["nodes"][0]["name"]
        if saved != self.model.name:
            raise ValueError(
                f"The saved '{self.name}' has the model '{saved}', but this one has "
                f"'{self.model.name}'. Create it with the config that it was saved with."
            )
        self.model.from_bytes(data)
        for node in self.model.walk():
            if isinstance(estimator := node.attrs.get("estimator"), Estimator):
                estimator.upgrade(self.vocab.lang)
        self._fitted_texts, self._updates = set(), None


def bounded_batches(docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    chars = 0
    for doc in docs:
        batch.append(doc)
        chars += doc[-1].idx + len(doc[-1]) if len(doc) else 0
        if len(batch) >= size or chars >= BATCH_CHARS:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch


def _new_pipe(cls: type[ArgminePipe]) -> ArgminePipe:
    return cls.__new__(cls)


def _fingerprints(examples: Sequence[Example]) -> set[int]:
    return {hash(indexed_text(example.predicted).original) for example in examples}
