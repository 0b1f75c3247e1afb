"""A document's results as plain data: what a JSONL line holds and writers take."""

from operator import itemgetter
from typing import Any

from spacy.tokens import Doc

from .annotations import (
    ADUS,
    MARKERS,
    PARAGRAPHS,
    TOPICS,
    arguing_share,
    check_not_lost,
    find_group,
    get_argumentativeness,
    get_relations,
    stored_rows,
)
from .errors import FORMAT_VERSION
from .topic_annotations import unit_stances

Record = dict[str, Any]

# The kinds of units, in the order that rows and that graphs prefer them.
UNIT_KINDS = ("paragraphs", "adus")
GRAPH_KINDS = ("adus", "paragraphs")

# A record's key: the kind of span group, and its fields with their stored columns.
_SECTIONS = {
    "paragraphs": (PARAGRAPHS, {"score": "scores"}),
    "adus": (ADUS, {"scores": "scores"}),
    "markers": (MARKERS, {"marker": "markers", "negated": "negated"}),
}
_SPAN_COLUMNS = itemgetter("starts", "ends", "labels")


def to_record(
    doc: Doc,
    *,
    id: str = "",
    model: str = "",
    meta: dict[str, Any] | None = None,
    evidence: bool = False,
    text: str | None = None,
    fresh: bool = False,
) -> Record:
    """With `evidence`, units also get that key, and the record `topic_evidence`.

    A JSONL line has neither. A caller that has the Doc's `text` saves putting it
    together from the tokens. A `fresh` Doc comes straight from a default pipeline and
    is used no further, so its results need no checks and no copies.
    """
    record: Record = {
        "format_version": FORMAT_VERSION,
        "id": id,
        "lang": doc.lang_,
        "model": model,
        "meta": meta or {},
        "text": doc.text if text is None else text,
        **(_fresh_results if fresh else _checked_results)(doc, evidence),
    }
    if TOPICS in doc.spans.data:
        record["topics"] = doc._.topic_stance
        record["topic_claims"] = doc._.topic_claims
        if evidence:
            record["topic_evidence"] = doc._.topic_evidence
    adus = doc.spans.data.get(ADUS) if fresh else find_group(doc, ADUS)
    if adus is not None and "topics" in adus.attrs:
        for row, stances in zip(record["adus"], unit_stances(adus)):
            row["topics"] = stances
    return record


def _fields(key: str, evidence: bool) -> dict[str, str]:
    kind, fields = _SECTIONS[key]
    return fields | {"evidence": "evidence"} if evidence and kind != MARKERS else fields


def _checked_results(doc: Doc, evidence: bool) -> Record:
    """By the spans, which a user may have edited since their results were stored."""
    results: Record = {"argumentativeness": get_argumentativeness(doc)}
    for key, (kind, _) in _SECTIONS.items():
        check_not_lost(doc, kind)
        if (group := find_group(doc, kind)) is not None:
            results[key] = stored_rows(group, _fields(key, evidence))
    if "adus" in results:
        results["relations"] = get_relations(doc)
    check_not_lost(doc, TOPICS)
    return results


def _fresh_results(doc: Doc, evidence: bool) -> Record:
    """The same by the stored columns alone, in a quarter of the time."""
    groups, results = doc.spans.data, {}
    for key, (kind, _) in _SECTIONS.items():
        if kind in groups:
            attrs, fields = groups[kind].attrs, _fields(key, evidence)
            results[key] = rows = [
                {"start": start, "end": end, "label": label}
                for start, end, label in zip(*_SPAN_COLUMNS(attrs))
            ]
            for name, column in fields.items():
                for row, value in zip(rows, attrs[column]):
                    row[name] = value
    units = results[choose_units(results)]
    share = arguing_share([(u["end"] - u["start"], u["label"]) for u in units])
    if ADUS in groups:
        results["relations"] = groups[ADUS].attrs.get("relations", [])
    return {"argumentativeness": share, **results}


def choose_units(
    record: Record, units: str | None = None, prefer: tuple[str, ...] = UNIT_KINDS
) -> str:
    """The key of the units asked for, or else of the preferred ones; "" for none."""
    held = [key for key in prefer if key in record]
    if units is None:
        return next(iter(held), "")
    if units not in UNIT_KINDS:
        raise ValueError(f"units must be 'adus' or 'paragraphs', not {units!r}.")
    if units not in held:
        raise ValueError(
            f"The document has no {units}: its pipeline gives "
            + (f"only {held[0]}. Ask for those." if held else "no units.")
        )
    return units
