"""From corrected files to the examples that a pipeline is adapted to."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.training import Example

from ..formats.corrections import has_corrections
from ..formats.graph import CONTEXT, SECTIONS
from ..formats.jsonl import read_record
from ..record import Record
from .account import Report, raise_errors
from .convert import training_doc
from .results import id_key, ids_in_corrected_files, read_records

_UNCHANGED = (
    "Documents with no changed label, taken as right "
    "(if you didn't check them, add --changed-only)"
)


def read_corrected(
    inputs: Sequence[Path], report: Report, changed_only: bool = False, **options: Any
) -> list[Record]:
    """The records that someone vouches for. `options` are those of `read_records`."""
    if len(inputs) > 1 and Path("-") in inputs:
        raise ValueError("Standard input can't be read beside files. Save it first.")
    account = Report()
    records = list(read_records(inputs, account, shown_only=True, **options))
    report.notes |= account.notes
    if not changed_only and not any(map(has_corrections, records)):
        return records  # the labels of another model, to be learned as they are
    checked = ids_in_corrected_files(inputs, **options)
    kept = []
    for record in records:
        where = f"id {record['id']}"
        as_given = not changed_only and _is_from_language_model(record)
        if has_corrections(record) or as_given:
            kept.append(record)
        elif changed_only or (
            checked is not None and id_key(record["id"]) not in checked
        ):
            report.note("Predictions that nobody corrected, left out", where)
        else:
            report.note(_UNCHANGED, where)
            kept.append(record)
    if not kept:
        raise ValueError("No document has a changed label. Leave out --changed-only.")
    _drop_unchecked_topics([r for r in kept if not _is_from_language_model(r)], report)
    return kept


def _is_from_language_model(record: Record) -> bool:
    return "argmine_llm" in record["model"]


def _drop_unchecked_topics(records: list[Record], report: Report) -> None:
    """Who corrects the authors' stances has seldom looked at the units', and back."""
    units = [unit for record in records for unit in record.get("adus", ())]
    for whose, parts in ("Documents'", records), ("Units'", units):
        stances = [s for part in parts for s in part.get("topics", {}).values()]
        if stances and all(stance.get("scores") for stance in stances):
            for part in parts:
                for _ in part.pop("topics", ()):
                    report.note(
                        f"{whose} stances to topics, none changed, left out", ""
                    )


def fingerprint(record: Record) -> str:
    """Of the text with its labels."""

    def topics(part: Record) -> Any:
        return sorted((name, s["label"]) for name, s in part.get("topics", {}).items())

    units = [
        (unit["start"], unit["end"], unit["label"], topics(unit))
        for section in SECTIONS.values()
        for unit in record.get(section, ())
    ]
    links = [(r["source"], r["target"], r["type"]) for r in record.get("relations", ())]
    return _digest(srsly.json_dumps([record["text"], units, links, topics(record)]))


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def as_examples(
    records: Sequence[Record], nlp: Language, unmarked: str | None, report: Report
) -> list[Example]:
    """Units are widened to their sentences, since that is how a pipeline cuts them."""
    if unmarked is None:
        # Who marks only what argues, as in brat, leaves the neutral text unmarked.
        labels = {unit["label"] for r in records for unit in r.get("adus", ())}
        unmarked = "neut" if labels and labels <= {"mcl", "pro", "opp"} else CONTEXT
    examples, errors = [], []
    for record in records:
        where, account = f"id {record['id']}", Report()
        parts = (*SECTIONS.values(), "topics")
        if not record["text"].strip() or not any(map(record.get, parts)):
            report.note("Documents with no labels, left out", where)
            continue
        try:
            graph = read_record(record, where, record["id"], str)
            graph.find_own_labels(declared=[node.label for node in graph.nodes])
            for layer in graph.layers():
                layer.attrs["doc_id"] = _digest(graph.text)  # copies share a fold
                layer.nodes = [
                    n._replace(label=n.label or CONTEXT) for n in layer.nodes
                ]
            gold = training_doc(graph, nlp, unmarked, True, account)
        except ValueError as error:
            errors.append(error)
            continue
        examples.append(Example(nlp.make_doc(graph.text), gold))
        report.count(record)
        for what, places in account.notes.items():
            report.notes.setdefault(what, []).extend(places)
    raise_errors(list(errors))
    return examples
