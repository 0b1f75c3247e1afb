"""Keeping the results in a span group whole through what spaCy does to a Doc.

Retokenizing leaves grouped spans at their old token numbers, so they are moved back
to their characters. `Doc.from_docs`, `Doc.from_json` and assigning a list of spans
all make a group without `attrs`. Those are put together again from `doc.user_data`
where they can be, and otherwise the spans' stamp shows that results were lost.
"""

import struct
import weakref
from collections.abc import Iterable, Sequence
from operator import lt
from typing import Any

import srsly
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span, SpanGroup

from .text.indexed import snap_to_tokens

Attrs = dict[str, Any]

# These aim at a relation. Their target is the unit that the relation starts from.
ON_RELATIONS = ("und", "add")
# `kb_id` is all that `Doc.to_json` keeps beside the label. displaCy prints it.
_STAMP = " "
_STAMP_HASH = get_string_id(_STAMP)
# A span in a DocBin: id, kb_id, label, start, end, start_char, end_char.
_PACKED_SPAN = struct.Struct(">QQQllll")


class _Groups(dict[str, SpanGroup]):
    """The contents of `doc.spans`, realigned when read after the tokens changed."""

    def __init__(self, doc: Doc) -> None:
        super().__init__(doc.spans.data)
        self._doc, self.tokens = weakref.ref(doc), -1

    def __getitem__(self, key: str) -> SpanGroup:
        self.follow_tokens()
        return super().__getitem__(key)

    def follow_tokens(self) -> None:
        doc = self._doc()
        if doc is not None and len(doc) != self.tokens:
            self.tokens = len(doc)
            for group in self.values():
                if "kind" in group.attrs:
                    realign(group)


def whole_groups(doc: Doc) -> dict[str, SpanGroup]:
    """`doc.spans`, with the results aligned and, if need be, restored."""
    groups = doc.spans.data
    if not isinstance(groups, _Groups):
        groups = doc.spans.data = _Groups(doc)
        # In a copied or loaded Doc, `user_data` has a copy that edits wouldn't reach.
        for key in [key for key in groups if "kind" in groups[key].attrs]:
            remember(doc, key)
    if len(doc) != groups.tokens:
        groups.follow_tokens()
    for key, group in groups.items():
        if "kind" not in group.attrs and is_stamped(key, group):
            _restore(doc, key, group)
    return groups


def spans_of(group: SpanGroup) -> list[Span]:
    """A plain loop ends with an IndexError, whose message costs as much as five spans."""
    return [group[i] for i in range(len(group))]


def realign(group: SpanGroup) -> None:
    """Give each span the tokens that cover its characters."""
    # Through bytes, since spaCy can't make a Span that reaches past the last token.
    attrs, group.attrs = group.attrs, {}
    try:
        data = srsly.msgpack_loads(group.to_bytes())
        spans = list(map(_PACKED_SPAN.unpack, data["spans"]))
        ranges = snap_to_tokens(group.doc, [span[5:] for span in spans])
        data["spans"] = [
            _PACKED_SPAN.pack(*span[:3], *tokens, *span[5:])
            for span, tokens in zip(spans, ranges)
        ]
        group.from_bytes(srsly.msgpack_dumps(data))
    finally:
        group.attrs = attrs


def stamp(doc: Doc, spans: Iterable[Span], key: str) -> None:
    """Mark spans as having results. What the user gave them is left alone."""
    own, mark = doc.vocab.strings.add(key), doc.vocab.strings.add(_STAMP)
    for span in spans:
        # A Span doesn't know its group. Its id tells it from a span with the same
        # offsets under another key.
        if not span.id or (span.id != own and span.id_ in doc.spans.data):
            span.id = own
        if not span.kb_id:
            span.kb_id = mark


def is_stamped(key: str, group: SpanGroup) -> bool:
    """Going by its ends, whether the group holds spans that were given results."""
    try:
        return len(group) > 0 and any(_has_stamp(group[i], key) for i in (0, -1))
    except IndexError:
        realign(group)
        return is_stamped(key, group)


def _has_stamp(span: Span, key: str) -> bool:
    return span.kb_id == _STAMP_HASH or span.id == get_string_id(key)


def remember(doc: Doc, key: str) -> None:
    """Refer to a group's `attrs` where `Doc.from_docs` finds them."""
    entry, user_data = _entry(key, 0), doc.user_data
    for other in [e for e in user_data if isinstance(e, tuple) and e[:2] == entry[:2]]:
        del user_data[other]
    if "labels" in (attrs := doc.spans.data[key].attrs):
        user_data[entry] = attrs


def _entry(key: str, offset: int) -> Any:
    """Shaped like a token's extension, so `Doc.from_docs` keeps and shifts it."""
    return "._.", f"spacy_argmine.{key}", offset, None


def _parts(doc: Doc, key: str) -> dict[int, Attrs]:
    """The `attrs` of each Doc that went into this one, by where its text begins."""
    name = _entry(key, 0)[:2]
    user_data: dict[Any, Any] = doc.user_data
    return {
        entry[2]: attrs
        for entry, attrs in user_data.items()
        if isinstance(entry, tuple) and entry[:2] == name
    }


def _restore(doc: Doc, key: str, group: SpanGroup) -> None:
    parts = _parts(doc, key)
    if not parts:
        return
    rows = {
        (offset + start, offset + end): (offset, row)
        for offset, part in parts.items()
        for row, (start, end) in enumerate(zip(part["starts"], part["ends"]))
    }
    spans = list(group)
    bounds = [(span.start_char, span.end_char) for span in spans]
    if any(b not in rows and _has_stamp(s, key) for s, b in zip(spans, bounds)):
        return
    # A span that was added or relabelled by hand has no results.
    origins = {
        i: origin
        for i, span in enumerate(spans)
        if (origin := rows.get(bounds[i]))
        and parts[origin[0]]["labels"][origin[1]] == span.label_
    }
    own_columns = row_columns(spans)
    order = own_columns["order"]
    first = next(iter(parts.values()))
    attrs = {"format_version": first["format_version"], "kind": first["kind"]}
    for name in set.intersection(*map(_columns, parts.values())):
        attrs[name] = [
            _value(parts, name, *origins[i]) if i in origins else None for i in order
        ]
    attrs |= own_columns
    if any("relations" in part for part in parts.values()):
        index = {(at, parts[at]["order"][row]): i for i, (at, row) in origins.items()}
        relations = [
            link | {end: index[at, link[end]] for end in ("source", "target")}
            for at, part in parts.items()
            for link in part.get("relations", ())
            if (at, link["source"]) in index and (at, link["target"]) in index
        ]
        attrs["relations"] = without_orphans(relations)
    group.attrs = attrs | group.attrs
    remember(doc, key)


def without_orphans(relations: list[Any]) -> list[Any]:
    """The relations, less those that aim at a relation that is gone."""
    while True:
        sources = {relation["source"] for relation in relations}
        kept = [
            r
            for r in relations
            if r["type"] not in ON_RELATIONS or r["target"] in sources
        ]
        if len(kept) == len(relations):
            return kept
        relations = kept


def row_columns(spans: Sequence[Span]) -> Attrs:
    """What tells the span of each row. Relations go by `order`, its group index."""
    starts, order = [span.start_char for span in spans], list(range(len(spans)))
    if not all(map(lt, starts, starts[1:])):
        order.sort(key=lambda i: (starts[i], spans[i].end_char))
        starts, spans = sorted(starts), [spans[i] for i in order]
    ends, labels = [span.end_char for span in spans], [span.label_ for span in spans]
    return {"starts": starts, "ends": ends, "labels": labels, "order": order}


def _columns(attrs: Attrs) -> set[str]:
    lists = (name for name, value in attrs.items() if isinstance(value, list | tuple))
    return {n for n in lists if len(attrs[n]) == len(attrs["starts"])} - {"relations"}


def _value(parts: dict[int, Attrs], column: str, offset: int, row: int) -> Any:
    value = parts[offset][column][row]
    if column != "evidence" or value is None:
        return value
    return [e | {"start": e["start"] + offset, "end": e["end"] + offset} for e in value]
