"""Analysing a batch of documents: the same in this process and in any worker."""

import gc
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

import spacy
from spacy.language import Language

from ..errors import ModelUnavailable
from ..lang import default_languages, get_profile
from ..pipeline.classifier import UnitClassifier
from ..pipeline.defaults import GRADES, check_default_language, load, prepare
from ..readers.documents import Document, Failure, Item, Outcome
from ..readers.language import detect_language
from ..readers.limits import MAX_DOCUMENT_CHARS, MAX_DOCUMENT_SPANS
from ..record import to_record
from ..text.indexed import IndexedText
from .language_model import docs_or_causes, frozen_llm
from .topics import Topics, frozen_topics, give_topics

BATCH_CHARS = 50_000
BATCH_DOCUMENTS = 128
# The first words that a pipeline meets stay, at about 500 bytes each. They hold the
# frequent ones, which a memory zone would keep out of the tokenizer's cache.
KEPT_WORDS = 40_000

# A Dask worker has threads, and a pipeline can't be shared between them.
_lock = Lock()


@dataclass(frozen=True)
class Settings:
    """All that decides a document's record. Workers load a pipeline for each."""

    lang: str | None = None
    model: str | None = None
    optimize: str = GRADES[0]
    evidence: bool = False
    topics: Topics = ()
    # Workers outlive a run, and a model may be trained again under the same path.
    run_id: str = ""
    llm: str = ""  # a language model's settings, as JSON
    gpu_id: int = -1

    @classmethod
    def make(
        cls,
        lang: str | None = None,
        model: str | Path | None = None,
        optimize: str | None = None,
        evidence: bool = False,
        topics: Mapping[str, str] | None = None,
        llm: Mapping[str, Any] | None = None,
        gpu_id: int = -1,
    ) -> "Settings":
        claims = frozen_topics(topics)
        if llm is not None and (model, optimize) not in (
            (None, None),
            (None, GRADES[0]),
        ):
            raise ValueError(
                "Give only one of --llm-url, --optimize and --model: each chooses "
                "the models."
            )
        if gpu_id < -1:
            raise ValueError("--gpu-id is the number of a GPU, or -1 for the CPU.")
        if model is None:
            if lang is not None:
                check_default_language(lang)
            if optimize not in (None, *GRADES):
                raise ValueError(
                    f"optimize is {' or '.join(GRADES)}, not {optimize!r}."
                )
            grade = optimize or cls.optimize
            return cls(
                lang, None, grade, evidence, claims, llm=frozen_llm(llm), gpu_id=gpu_id
            )
        if optimize is not None:
            raise ValueError(
                "Give either --optimize or --model, not both: a grade chooses among "
                "the bundled pipelines."
            )
        # Workers may have another working directory.
        is_path = Path(model).exists() and not spacy.util.is_package(str(model))
        name = str(Path(model).resolve() if is_path else model)
        return cls(
            lang,
            name,
            evidence=evidence,
            topics=claims,
            run_id=uuid4().hex,
            gpu_id=gpu_id,
        )

    def prepare(self) -> None:
        """Download what the pipelines need, before workers would each try to."""
        _choose_device(self.gpu_id)
        if self.model is None and not self.llm:
            with _loading():
                prepare(self.optimize, bool(self.topics))
        elif self.model and self.topics:
            with _lock:  # only loading it shows which models it needs
                _pipeline(self)


def _choose_device(gpu_id: int) -> None:
    """Each thread has its own, and a model stays where it was loaded."""
    if gpu_id < 0:
        return
    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise ValueError(
            f"Can't use GPU {gpu_id}: {str(error).rstrip('.')}. --gpu-id needs that "
            "device, and CuPy for an NVIDIA one. Leave it out to run on the CPU."
        ) from None


@contextmanager
def _loading() -> Iterator[None]:
    """Libraries' own errors would give a traceback, or not survive pickling."""
    try:
        yield
    except Exception as error:
        if type(error) in (ImportError, ValueError):
            raise
        kind = ImportError if isinstance(error, ImportError) else OSError
        raise kind(f"Can't load the pipeline: {error}") from error


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.text) if isinstance(item, Document) else 0
        if size >= BATCH_CHARS or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
            gc.collect(1)  # cheap here, and a few objects in a cycle may hold much
    if batch:
        yield batch


class _Pipeline:
    """A loaded pipeline, whose memory doesn't grow with the words that it reads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        with _loading():
            nlp = _load(settings)
        for _, component in nlp.pipeline:
            if isinstance(component, UnitClassifier):
                component.evidence = self.settings.evidence
        nlp.max_length = MAX_DOCUMENT_CHARS
        # A pipeline that can't run at all stops the run, and not each document. And
        # what components set up on their first call is made outside a memory zone.
        if (
            to_record(nlp("1"))
            .keys()
            .isdisjoint(("adus", "paragraphs", "markers", "topics"))
        ):
            raise ValueError(
                f"The pipeline '{settings.model}' has no component of spacy-argmine. "
                f"It has: {', '.join(nlp.pipe_names) or 'none'}."
            )
        self.nlp = nlp
        self.name = f"{nlp.lang}_{nlp.meta['name']}-{nlp.meta['version']}"
        self._most_words = len(nlp.vocab) + KEPT_WORDS

    def analyze(self, documents: list[Document]) -> list[Outcome]:
        full = len(self.nlp.vocab) >= self._most_words
        # A Doc is invalid after the zone, so only plain data leaves it, not even errors.
        with self.nlp.memory_zone() if full else nullcontext():
            return self._outcomes(documents)

    def _outcomes(self, documents: list[Document]) -> list[Outcome]:
        try:
            return self._records(documents)
        except ModelUnavailable:
            raise
        except Exception as error:  # a user's own component may raise anything
            if len(documents) == 1:
                cause = f"the pipeline failed on it: {type(error).__name__}: {error}"
                return [Failure(documents[0].place, cause)]
        return [outcome for one in documents for outcome in self._outcomes([one])]

    def _records(self, documents: list[Document]) -> list[Outcome]:
        docs = docs_or_causes(self.nlp, (document.text for document in documents))
        # Another pipeline's tokenizer may change the text, and offsets follow it.
        bundled, evidence = self.settings.model is None, self.settings.evidence
        record = partial(to_record, model=self.name, evidence=evidence, fresh=bundled)
        return [
            Failure(d.place, doc)
            if isinstance(doc, str)
            else record(doc, id=d.id, meta=d.meta, text=d.text if bundled else None)
            for d, doc in zip(documents, docs, strict=True)
        ]


def _load(settings: Settings) -> Language:
    lang, model = settings.lang, settings.model
    if model is None:
        topics = dict(settings.topics) or None
        if settings.llm:
            return load(str(lang), topics=topics, llm=json.loads(settings.llm))
        return load(str(lang), optimize=settings.optimize, topics=topics)
    nlp = spacy.load(model)
    if lang is not None and nlp.lang not in (lang, "xx"):
        raise ValueError(f"The pipeline '{model}' is for '{nlp.lang}', not '{lang}'.")
    if settings.topics:
        give_topics(nlp, settings.topics)
    return nlp


_pipeline = lru_cache(maxsize=4)(_Pipeline)


@lru_cache(maxsize=8)
def _for_language(settings: Settings, lang: str) -> Settings:
    return replace(settings, lang=lang)


def _route(document: Document, settings: Settings) -> Settings | Failure:
    """The settings of the pipeline that is to read this document."""
    if settings.lang is not None:
        return settings
    model_lang = _pipeline(settings).nlp.lang if settings.model else None
    if model_lang not in (None, *default_languages()):
        return settings
    try:
        lang = detect_language(document.text)
    except ValueError as error:
        return Failure(document.place, str(error))
    if model_lang is None:
        lang = lang or document.neighbours_lang or "ru"
        return _for_language(settings, lang)
    if lang not in (None, model_lang):
        cause = f"in {get_profile(lang).name}, but the model's language is {get_profile(model_lang).name}"
        return Failure(document.place, cause)
    return settings


def _too_dense(document: Document, settings: Settings) -> Failure | None:
    """Each span's results take as much memory as some twenty characters."""
    if len(document.text) <= MAX_DOCUMENT_SPANS:
        return None
    lang = _pipeline(settings).nlp.lang
    language, text = get_profile(lang), IndexedText(document.text, lang)
    count = len(language.sentences(text)) + len(language.lexicon().find(text))
    if count <= MAX_DOCUMENT_SPANS:
        return None
    return Failure(
        document.place,
        f"has {count:,} sentences and markers, over the limit of "
        f"{MAX_DOCUMENT_SPANS:,} per document; split it",
    )


def analyze_batch(settings: Settings, batch: list[Item]) -> list[Outcome]:
    """An outcome for each item. Only a pipeline that can't run at all raises."""
    outcomes: dict[int, Outcome] = {}
    groups: dict[Settings, dict[int, Document]] = {}
    with _lock:
        _choose_device(settings.gpu_id)
        for i, item in enumerate(batch):
            if isinstance(item, Failure):
                outcomes[i] = item
            elif isinstance(route := _route(item, settings), Failure):
                outcomes[i] = route
            elif failure := _too_dense(item, route):
                outcomes[i] = failure
            else:
                groups.setdefault(route, {})[i] = item
        for route, documents in groups.items():
            results = _pipeline(route).analyze(list(documents.values()))
            outcomes.update(zip(documents, results))
    return [outcomes[i] for i in range(len(batch))]
