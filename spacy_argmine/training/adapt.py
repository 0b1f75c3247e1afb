"""Adapting a pipeline to a user's corrections."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example

from ..annotations import ADUS, STANCE_LABELS
from ..pipeline.base import ArgminePipe
from ..pipeline.defaults import GRADES, add_topic_meta, load, prepare
from ..pipeline.linker import Linker
from ..pipeline.topic_classifier import TopicClassifier
from ..pipeline.topic_training import gold_claims
from ..record import Record
from .account import Report
from .adapt_data import as_examples, fingerprint, read_corrected
from .adapt_folder import HISTORY, check_folder, name_for, save
from .adapt_scores import Outcome, Say, held_out_scores

# Each saved topic is asked of every text.
_MAX_SAVED_TOPICS = 10


def adapt_files(
    inputs: Sequence[Path],
    output: Path,
    *,
    lang: str | None = None,
    optimize: str | None = None,
    model: str | None = None,
    label_map: Iterable[str] = (),
    encoding: str | None = None,
    unmarked: str | None = None,
    changed_only: bool = False,
    overwrite: bool = False,
    say: Say = lambda message: None,
) -> Outcome:
    """All of `spacy-argmine adapt`. `say` is told what was read, and what goes on."""
    if model is not None and optimize is not None:
        raise ValueError(
            "Give either --optimize or --model, not both: a grade chooses among the "
            "bundled pipelines."
        )
    check_folder(output, overwrite)
    nlp = None if model is None else spacy.load(model)
    if nlp is not None and nlp.lang != "xx":
        if lang not in (None, nlp.lang):
            raise ValueError(
                f"The pipeline '{model}' is for '{nlp.lang}', not '{lang}'."
            )
        lang = nlp.lang
    report = Report()
    options = {"lang": lang, "label_map": list(label_map), "encoding": encoding}
    records = read_corrected(inputs, report, changed_only, **options)
    if nlp is None:
        lang = lang or _only_language(records)
        nlp = load(lang, optimize=optimize or GRADES[0])
    base = f"{nlp.lang}_{nlp.meta['name']}-{nlp.meta['version']}"
    history = nlp.meta.get(HISTORY, {"base": base, "documents": []})
    new = _new_records(records, lang, set(history["documents"]), report)
    examples = as_examples(list(new.values()), nlp, unmarked, report)
    for line in report.lines():
        say(line)
    if new and not examples:
        raise ValueError("No document has a label to learn from.")
    outcome = adapt(nlp, examples, say) if examples else Outcome(0, {}, {})
    nlp.meta.pop("performance", None)
    nlp.meta.update(name=name_for(output), description=f"Adapted from {base}")
    nlp.meta[HISTORY] = history | {"documents": [*history["documents"], *new]}
    check_folder(output, overwrite)
    save(nlp, output)
    return outcome


def _only_language(records: list[Record]) -> str:
    found = Counter(record["lang"] for record in records)
    if len(found) > 1:
        counts = ", ".join(f"{n} in {lang}" for lang, n in found.most_common())
        raise ValueError(
            f"A pipeline has one language, and the documents are {counts}. "
            "Choose one with --lang."
        )
    return next(iter(found))


def _new_records(
    records: list[Record], lang: str | None, learned: set[str], report: Report
) -> dict[str, Record]:
    """By their fingerprints. What the base has learned would flatter its score."""
    if all(lang not in (None, record["lang"]) for record in records):
        raise ValueError(f"No document is in '{lang}'. Check --lang and --model.")
    new: dict[str, Record] = {}
    for record in records:
        where, key = f"id {record['id']}", fingerprint(record)
        if lang not in (None, record["lang"]):
            report.note("Documents in another language, left out", where)
        elif key in learned:
            report.note("Documents that the base has learned already, left out", where)
        elif new.setdefault(key, record) is not record:
            report.note("Copies of a document and its labels, left out", where)
    return new


def adapt(
    nlp: Language, examples: Sequence[Example], say: Say = lambda message: None
) -> Outcome:
    """Measure on held-out documents, and then adapt `nlp` in place to them all."""
    pipes = prepared_pipes(nlp, examples, say)
    with ExitStack() as stack:
        for pipe in pipes:
            stack.enter_context(pipe.adapting())
        held_out, scores = held_out_scores(nlp, pipes, examples, say)
        say(f"Learning from all {len(examples)} documents")
        changed = {pipe.name: pipe.adapt(examples) for pipe in pipes}
    return Outcome(held_out, scores, changed)


def prepared_pipes(
    nlp: Language, examples: Sequence[Example], say: Say
) -> list[ArgminePipe]:
    """Give the pipeline the components that the labels call for; those that can learn."""
    _fit_own_labels(nlp, examples, say)
    claims = {k: v for eg in examples for k, v in gold_claims(eg, ADUS, {}).items()}
    if claims:
        _add_topics(nlp, claims, say)
    pipes = []
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, TopicClassifier):
            has_labels = bool(claims)
        elif isinstance(pipe, ArgminePipe):
            has_labels = pipe.training_data(examples) is not None
        else:
            continue
        if has_labels and pipe.is_adaptable:
            pipes.append(pipe)
        elif has_labels:
            say(f"{name} is kept as it is: only a default model can be adapted.")
    if not pipes:
        raise ValueError(
            "The labels are for no component that can be adapted. The pipeline has: "
            f"{', '.join(nlp.pipe_names) or 'none'}."
        )
    return pipes


def _fit_own_labels(nlp: Language, examples: Sequence[Example], say: Say) -> None:
    labels = {u.label_ for eg in examples for u in eg.reference.spans.get(ADUS, ())}
    labels.discard("")
    if labels <= set(STANCE_LABELS):
        return
    if len(labels) == 1:
        raise ValueError(
            f"All units are '{labels.pop()}', and a model needs two labels. If the "
            "unmarked sentences don't argue, add --unmarked neut."
        )
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, Linker):
            nlp.remove_pipe(name)
            say(
                f"{name} is left out, so there will be no relations: it needs "
                f"{', '.join(STANCE_LABELS)}, and your labels tell no side."
            )


def _add_topics(nlp: Language, claims: dict[str, str], say: Say) -> None:
    pipe: Any = next(
        (p for _, p in nlp.pipeline if isinstance(p, TopicClassifier)), None
    )
    if pipe is None:
        prepare(GRADES[0], topics=True)
        pipe = nlp.add_pipe("topic_stance_classifier")
        add_topic_meta(nlp)
    # A table may give only the name of a topic whose claim the pipeline has.
    new = {k: v for k, v in claims.items() if k != v or k not in pipe.topics}
    if len(new) <= _MAX_SAVED_TOPICS:
        pipe.topics |= new
    else:
        say(f"The {len(new)} topics are too many to save. Give yours with --topic.")
