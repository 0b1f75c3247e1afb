"""How results are stored on a Doc, and the extensions that read them.

Results are plain data in `SpanGroup.attrs`, one list per field, in the order of
the units' offsets. That survives a default DocBin, which `._` values do not.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from typing import Any, TypedDict

from spacy.tokens import Doc, Span, SpanGroup

from .errors import FORMAT_VERSION, check_format_version

# Default keys of `doc.spans`. They also name a group's kind under any other key.
MARKERS = "discourse_markers"
PARAGRAPHS = "arg_paragraphs"
ADUS = "adus"

PARAGRAPH_LABELS = ("argumentative", "non_argumentative")
STANCE_LABELS = ("mcl", "pro", "opp", "neut")
RELATION_TYPES = ("sup", "exa", "add", "reb", "und")
ATTACKS = ("reb", "und")


class Evidence(TypedDict):
    start: int
    end: int
    text: str
    weight: float


class Relation(TypedDict):
    source: int
    target: int
    type: str
    score: float


def store(
    doc: Doc, key: str, kind: str, spans: Sequence[Span], **columns: list[Any]
) -> None:
    """Put spans under `key`, with one value per span in each column."""
    for span in spans:
        # A Span doesn't know its group. Its id tells it from a span with the same
        # offsets under another key; an id that the user gave is left alone.
        if not span.id or span.id_ in doc.spans:
            span.id_ = key
    offsets = [(span.start_char, span.end_char) for span in spans]
    order = sorted(range(len(spans)), key=offsets.__getitem__)
    columns["starts"] = [start for start, _ in offsets]
    columns["ends"] = [end for _, end in offsets]
    attrs = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        **{name: [values[i] for i in order] for name, values in columns.items()},
    }
    previous = dict(doc.spans[key].attrs) if key in doc.spans else {}
    previous.pop("relations", None)
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=previous | attrs)


def relabel(group: SpanGroup, index: int, label: str) -> None:
    """Change a unit's label. Its evidence spoke for the old one, so it goes."""
    span = group[index]
    span.label_ = label
    group[index] = span  # type: ignore[index]  # spaCy's stub lacks it
    if "evidence" in group.attrs and span.start_char in group.attrs["starts"]:
        evidence = list(group.attrs["evidence"])
        evidence[group.attrs["starts"].index(span.start_char)] = []
        group.attrs["evidence"] = evidence


def find_group(doc: Doc, kind: str) -> SpanGroup | None:
    """The group under the default key, or else the first one of that kind."""
    if kind in doc.spans:
        return _checked(doc.spans[kind])
    return next(iter(_groups_of_kind(doc, kind)), None)


def stored_value(span: Span, kind: str, column: str) -> Any:
    """What a component stored for this span, or None."""
    start, end = span.start_char, span.end_char
    found = []
    for group in _groups_of_kind(span.doc, kind):
        attrs = group.attrs
        row = bisect_left(attrs["starts"], start)
        if (
            row < len(attrs["starts"])
            and (attrs["starts"][row], attrs["ends"][row]) == (start, end)
            and column in attrs
        ):
            found.append((group.name, attrs[column][row]))
    if not found:
        return None
    # A copy, so that changing the result doesn't change the Doc.
    return copy(dict(found).get(span.id_, found[0][1]))


def _checked(group: SpanGroup) -> SpanGroup:
    version = group.attrs.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION and "kind" in group.attrs:
        check_format_version(version, f"The span group '{group.name}'")
    return group


def _groups_of_kind(doc: Doc, kind: str) -> list[SpanGroup]:
    groups = doc.spans.data.values()
    return [_checked(group) for group in groups if group.attrs.get("kind") == kind]


def _share(units: Iterable[Span], labels: Sequence[str]) -> float:
    lengths = [(unit.end_char - unit.start_char, unit.label_) for unit in units]
    total = sum(length for length, _ in lengths)
    return sum(n for n, label in lengths if label in labels) / total if total else 0.0


def get_argumentativeness(doc: Doc) -> float | None:
    arguing = {PARAGRAPHS: ("argumentative",), ADUS: ("mcl", "pro", "opp")}
    for kind, labels in arguing.items():
        group = find_group(doc, kind)
        if group is not None and (
            "kind" in group.attrs or any(unit.label for unit in group)
        ):
            return _share(group, labels)
    return None


def get_stance(span: Span) -> str | None:
    label = span.label_
    return label if label in STANCE_LABELS else None


def get_major_claims(doc: Doc) -> list[Span]:
    return [unit for unit in find_group(doc, ADUS) or () if unit.label_ == "mcl"]


def get_relations(doc: Doc) -> list[Relation]:
    for group in (find_group(doc, ADUS), *doc.spans.values()):
        if group is not None and "relations" in group.attrs:
            return [relation.copy() for relation in group.attrs["relations"]]
    return []


def get_marker_counts(doc: Doc) -> dict[str, int]:
    return dict(Counter(span.label_ for span in find_group(doc, MARKERS) or ()))


def register_extensions() -> None:
    stored = {
        "marker": (MARKERS, "markers"),
        "marker_negated": (MARKERS, "negated"),
        "arg_score": (PARAGRAPHS, "scores"),
        "arg_raw_score": (PARAGRAPHS, "raw_scores"),
        "arg_evidence": (PARAGRAPHS, "evidence"),
        "stance_scores": (ADUS, "scores"),
        "stance_evidence": (ADUS, "evidence"),
    }
    for name, (kind, column) in stored.items():
        getter = partial(stored_value, kind=kind, column=column)
        Span.set_extension(name, getter=getter, force=True)
    Span.set_extension("stance", getter=get_stance, force=True)
    Doc.set_extension("marker_counts", getter=get_marker_counts, force=True)
    Doc.set_extension("argumentativeness", getter=get_argumentativeness, force=True)
    Doc.set_extension("major_claims", getter=get_major_claims, force=True)
    Doc.set_extension("arg_relations", getter=get_relations, force=True)
