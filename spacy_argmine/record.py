"""A document's results as plain data: what a JSONL line holds and writers take."""

from typing import Any

from spacy.tokens import Doc

from .annotations import (
    ADUS,
    MARKERS,
    PARAGRAPHS,
    TOPICS,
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


def to_record(
    doc: Doc,
    *,
    id: str = "",
    model: str = "",
    meta: dict[str, Any] | None = None,
    evidence: bool = False,
    text: str | None = None,
) -> Record:
    """With `evidence`, units also get that key, and the record `topic_evidence`.

    A JSONL line has neither. A caller that has the Doc's `text` saves putting it
    together from the tokens.
    """
    record: Record = {
        "format_version": FORMAT_VERSION,
        "id": id,
        "lang": doc.lang_,
        "model": model,
        "meta": meta or {},
        "text": doc.text if text is None else text,
        "argumentativeness": get_argumentativeness(doc),
    }
    groups = {}
    for key, (kind, fields) in _SECTIONS.items():
        check_not_lost(doc, kind)
        group = groups[key] = find_group(doc, kind)
        if group is not None:
            if evidence and kind != MARKERS:
                fields = {**fields, "evidence": "evidence"}
            record[key] = stored_rows(group, fields)
    if "adus" in record:
        record["relations"] = get_relations(doc)
    check_not_lost(doc, TOPICS)
    if TOPICS in doc.spans:
        record["topics"] = doc._.topic_stance
        record["topic_claims"] = doc._.topic_claims
        if evidence:
            record["topic_evidence"] = doc._.topic_evidence
    if (adus := groups["adus"]) is not None and "topics" in adus.attrs:
        for row, stances in zip(record["adus"], unit_stances(adus)):
            row["topics"] = stances
    return record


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
