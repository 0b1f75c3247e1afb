"""How results are stored on a Doc, and the extensions that read them.

Results are plain data in `SpanGroup.attrs`, one list per field, in the order of
the units' offsets. That survives a default DocBin, which `._` values do not.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, TypedDict

from spacy.tokens import Doc, Span, SpanGroup

from .errors import FORMAT_VERSION, check_format_version
from .own_labels import can_be_label, likely_meant
from .span_groups import (
    Attrs,
    is_stamped,
    realign,
    remember,
    row_columns,
    spans_of,
    stamp,
    whole_groups,
    without_orphans,
)

# Default keys of `doc.spans`. They also name a group's kind under any other key.
MARKERS = "discourse_markers"
PARAGRAPHS = "arg_paragraphs"
ADUS = "adus"
TOPICS = "topic_stance"  # one span, the whole text, whose label is this too

PARAGRAPH_LABELS = ("argumentative", "non_argumentative")
STANCE_LABELS = ("mcl", "pro", "opp", "neut")
TOPIC_LABELS = ("for", "against", "neutral", "unrelated")
RELATION_TYPES = ("sup", "exa", "add", "reb", "und")
ATTACKS = ("reb", "und")
# Any other label argues, also one of the user's own.
NOT_ARGUING = ("neut", "non_argumentative", "")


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
    groups = whole_groups(doc)
    stamp(doc, spans, key)
    rows = row_columns(spans)
    if (order := rows["order"]) != sorted(order):
        columns = {name: [column[i] for i in order] for name, column in columns.items()}
    attrs = {"format_version": FORMAT_VERSION, "kind": kind, **columns, **rows}
    if key in groups:
        previous = dict(groups[key].attrs)
        previous.pop("relations", None)
        if "topics" in previous and any(
            list(previous.get(end, ())) != attrs[end] for end in ("starts", "ends")
        ):
            del previous["topics"]  # they were about other units
        attrs = previous | attrs
    groups[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)
    remember(doc, key)


def store_relations(doc: Doc, key: str, relations: list[Relation]) -> None:
    """Sources and targets are indices into the group under `key`."""
    whole_groups(doc)[key].attrs["relations"] = relations
    remember(doc, key)


def find_group(doc: Doc, kind: str) -> SpanGroup | None:
    """The group under the default key, or else the first one of that kind."""
    groups = _groups_of_kind(doc, kind)
    return doc.spans.data.get(kind, groups[0] if groups else None)


def stored_value(kind: str, column: str, span: Span) -> Any:
    """What a component stored for this span, or None."""
    found = None
    # As in `_groups_of_kind`, whose list would slow every getter down.
    for group in whole_groups(span.doc).values():
        if (attrs := group.attrs).get("kind") != kind:
            continue
        if attrs.get("format_version") != FORMAT_VERSION:
            _check_version(group)
        wanted = column in attrs and (found is None or group.name == span.id_)
        if wanted and (row := _row(attrs, span)) is not None:
            found = attrs[column], row
    if found is None:
        check_not_lost(span.doc, kind)
        return None
    return _copied(found[0][found[1]])


def stored_rows(group: SpanGroup, columns: dict[str, str]) -> list[dict[str, Any]]:
    """Each span's offsets and label, and by each name what its column has, or None."""
    attrs, found = group.attrs, []
    stored = [(name, attrs.get(column)) for name, column in columns.items()]
    for span in spans_of(group):
        row = _row(attrs, span)
        own = {"start": span.start_char, "end": span.end_char, "label": span.label_}
        for name, values in stored:
            own[name] = None if row is None or not values else _copied(values[row])
        found.append(own)
    return found


def stored_column(group: SpanGroup, column: str) -> list[Any]:
    """What a component stored for each span of the group, or None."""
    return [row["value"] for row in stored_rows(group, {"value": column})]


def _copied(value: Any) -> Any:
    """So that changing a result doesn't change the Doc."""
    return value.copy() if isinstance(value, (dict, list)) else value


def _row(attrs: Attrs, span: Span) -> int | None:
    starts, start = attrs.get("starts", ()), span.start_char
    row = bisect_left(starts, start)
    if row < len(starts) and starts[row] == start:
        return row if attrs["ends"][row] == span.end_char else None
    return None


def _offsets(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def check_not_lost(doc: Doc, kind: str) -> None:
    """Refuse to answer from spans that were parted from their results."""
    for key, group in whole_groups(doc).items():
        # Beside whole results, a group under another key is the user's selection.
        if "kind" in group.attrs or (key != kind and _groups_of_kind(doc, kind)):
            continue
        if is_stamped(key, group) and _kind_of(key, group[0].label_) == kind:
            raise ValueError(
                f"doc.spans['{key}'] has lost its scores, relations and other results. "
                "Doc.to_json drops them unless given underscore=['arg_results']. "
                "Doc.from_docs, or assigning the group anew, drops them where "
                "doc.user_data was left behind, as by a DocBin without "
                "store_user_data=True. Run the pipeline on this Doc again."
            )


def _kind_of(key: str, label: str) -> str:
    if key == ADUS or label in STANCE_LABELS:
        return ADUS
    if label == TOPICS:
        return TOPICS
    return PARAGRAPHS if label in PARAGRAPH_LABELS else MARKERS


def _check_version(group: SpanGroup) -> None:
    version = group.attrs.get("format_version", FORMAT_VERSION)
    check_format_version(version, f"The span group '{group.name}'")


def _groups_of_kind(doc: Doc, kind: str) -> list[SpanGroup]:
    found = []
    for group in whole_groups(doc).values():
        if group.attrs.get("kind") == kind:
            if group.attrs.get("format_version") != FORMAT_VERSION:
                _check_version(group)
            found.append(group)
    return found


def arguing_share(units: Iterable[tuple[int, str]]) -> float:
    """Of the text of units, each given by its length and its label."""
    arguing = total = 0
    for length, label in units:
        total += length
        arguing += 0 if label in NOT_ARGUING else length
    return arguing / total if arguing else 0.0


def get_argumentativeness(doc: Doc) -> float | None:
    for kind in PARAGRAPHS, ADUS:
        group = find_group(doc, kind)
        if group is not None and (
            "kind" in group.attrs or any(unit.label for unit in group)
        ):
            return arguing_share(
                [(u.end_char - u.start_char, u.label_) for u in spans_of(group)]
            )
    return None


def get_stance(span: Span) -> str | None:
    label = span.label_
    if label in STANCE_LABELS:
        return label
    # A label of the user's own is a stance where a unit has it.
    for key, group in whole_groups(span.doc).items() if label else ():
        if group.attrs.get("kind", key) == ADUS:
            row, labels = _row(group.attrs, span), group.attrs.get("labels")
            if row is not None and labels and labels[row] == label:
                return label
            if any(_offsets(u) == _offsets(span) and u.label_ == label for u in group):
                return label
    return None


def _check_stance(label: str, group: SpanGroup) -> None:
    """Any name will do, except one that is most likely a mistake."""
    ours = f"A stance is one of {', '.join(STANCE_LABELS)}, or a label of your own"
    if not can_be_label(label) or label in PARAGRAPH_LABELS:
        raise ValueError(f"{ours}, not {label!r}.")
    meant = likely_meant(label, STANCE_LABELS)
    if label == meant or not (meant or label in TOPIC_LABELS):
        return
    scored = (name for row in group.attrs.get("scores", ()) for name in row or ())
    if label not in {*scored, *(unit.label_ for unit in group)}:
        hint = f"Is {meant!r} meant?" if meant else "For a topic, set _.topic_stance."
        raise ValueError(f"{ours}, but hardly {label!r}. {hint}")


def set_stance(span: Span, label: str) -> None:
    """Relabel a unit in its group, and drop the results that spoke for the old label."""
    key, index = find_unit(span)
    group = span.doc.spans[key]
    _check_stance(label, group)
    unit = group[index]
    span.label_ = label
    if unit.label_ == label:
        return
    unit.label_ = label
    group[index] = unit  # type: ignore[index]  # spaCy's stub lacks it
    if (row := _row(group.attrs, unit)) is not None:
        fresh: dict[str, Any] = {"labels": label, "scores": None, "evidence": []}
        for column in fresh.keys() & group.attrs.keys():
            # A new list, since Docs that were made from this one may share the old.
            group.attrs[column] = values = list(group.attrs[column])
            values[row] = fresh[column]
    if "relations" in group.attrs:
        group.attrs["relations"] = _relations_that_hold(group, index)
    remember(span.doc, key)


def find_unit(span: Span) -> tuple[str, int]:
    """The key of the span's group of ADUs, and its index there."""
    groups = whole_groups(span.doc)
    if span.label_ in PARAGRAPH_LABELS:  # it may have the offsets of a unit
        keys = []
    elif span.id_ in groups:
        keys = [span.id_]
    else:
        keys = sorted(groups, key=lambda key: key != ADUS)
    for key in keys:
        group = groups[key]
        for index, unit in enumerate(group):
            is_adu = (
                group.attrs.get("kind", key) == ADUS or unit.label_ in STANCE_LABELS
            )
            if is_adu and _offsets(unit) == _offsets(span):
                return key, index
    raise ValueError(
        f"The span at characters {span.start_char}-{span.end_char} is not a unit with "
        f"a stance. Set the stance on one of doc.spans['{ADUS}']."
    )


def _relations_that_hold(group: SpanGroup, changed: int) -> list[Relation]:
    def holds(relation: Relation) -> bool:
        ends = relation["source"], relation["target"]
        if changed not in ends:
            return True
        source, target = (group[end].label_ for end in ends)
        return relation_holds(source, relation["type"], target)

    return without_orphans(list(filter(holds, group.attrs["relations"])))


def relation_holds(source: str, relation: str, target: str) -> bool:
    """Whether units with these labels can have it. A user's own label tells no side."""
    if source == "mcl" or "neut" in (source, target):
        return False
    sided = source in STANCE_LABELS and target in STANCE_LABELS
    return not sided or source == stance_after(relation, target)


def stance_after(relation: str, target_label: str) -> str:
    """The stance of a unit with this relation to a unit of that label."""
    return "opp" if (target_label == "opp") != (relation in ATTACKS) else "pro"


def get_major_claims(doc: Doc) -> list[Span]:
    group = find_group(doc, ADUS)
    if group is None:
        check_not_lost(doc, ADUS)
        return []
    realign(group)  # a merge and a split may have left the number of tokens as it was
    return [unit for unit in group if unit.label_ == "mcl"]


def get_relations(doc: Doc) -> list[Relation]:
    for group in (find_group(doc, ADUS), *doc.spans.data.values()):
        if group is not None and "relations" in group.attrs:
            return [relation.copy() for relation in group.attrs["relations"]]
    check_not_lost(doc, ADUS)
    return []


def get_results(doc: Doc) -> dict[str, dict[str, Any]]:
    """All that `Doc.to_json` leaves out of the span groups that hold results."""
    for kind in MARKERS, PARAGRAPHS, ADUS, TOPICS:
        check_not_lost(doc, kind)
    return {
        key: deepcopy(group.attrs)
        for key, group in whole_groups(doc).items()
        if group.attrs.keys() & {"kind", "relations"}
    }


def set_results(doc: Doc, results: dict[str, dict[str, Any]]) -> None:
    for key, attrs in results.items():
        group = doc.spans[key]
        if "kind" in attrs:
            store(doc, key, attrs["kind"], list(group))
        doc.spans[key].attrs.update(deepcopy(attrs))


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
        getter = partial(stored_value, kind, column)
        Span.set_extension(name, getter=getter, force=True)
    Span.set_extension("stance", getter=get_stance, setter=set_stance, force=True)
    Doc.set_extension("marker_counts", getter=get_marker_counts, force=True)
    Doc.set_extension("argumentativeness", getter=get_argumentativeness, force=True)
    Doc.set_extension("major_claims", getter=get_major_claims, force=True)
    Doc.set_extension("arg_relations", getter=get_relations, force=True)
    Doc.set_extension("arg_results", getter=get_results, setter=set_results, force=True)
