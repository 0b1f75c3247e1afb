"""Between span groups and the units that models read."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..span_groups import spans_of
from ..text.indexed import Units, has_character_tokens
from ..text.normalize import Bounds
from ..text.snapping import snap_spans

offsets: Callable[[Span], Bounds] = attrgetter("start_char", "end_char")
_edges = attrgetter("start", "end", "start_char", "end_char")


def make_spans(doc: Doc, bounds: list[Bounds]) -> list[Span]:
    """Spans for ordered offsets. A token that two share goes to the first."""
    return [span for span in snap_spans(doc, bounds) if span is not None]


def given_spans(doc: Doc, key: str) -> list[Span]:
    """Copies of the spans under `key`, in their order, checked for use as units."""
    spans = spans_of(doc.spans[key])
    previous_end, size, plain = 0, len(doc), has_character_tokens(doc)
    for span in sorted(spans, key=offsets):
        start, end, start_char, end_char = _edges(span)
        if start >= end:
            raise _bad_unit(span, key, "is empty. Remove it.")
        if end > size or (start_char, end_char) != (
            (start, end) if plain else _token_offsets(span)
        ):
            raise _bad_unit(
                span,
                key,
                "no longer matches its tokens. Put components "
                "that merge or split tokens, such as merge_entities, before this one.",
            )
        if start_char < previous_end:
            raise _bad_unit(
                span,
                key,
                "overlaps the one before it. Units must not "
                "overlap; spacy.util.filter_spans keeps the longest.",
            )
        previous_end = end_char
    return spans


def _bad_unit(span: Span, key: str, fault: str) -> ValueError:
    where = f"doc.spans['{key}'] at characters {span.start_char}-{span.end_char}"
    return ValueError(f"The unit in {where} {fault}")


def _token_offsets(span: Span) -> Bounds:
    doc = span.doc
    last = doc[span.end - 1]
    return doc[span.start].idx, last.idx + len(last)


def text_order(spans: Sequence[Span]) -> list[int]:
    return sorted(range(len(spans)), key=[span.start for span in spans].__getitem__)


def as_units(doc: Doc, spans: Sequence[Span]) -> Units:
    """Models read units in the order of the text, whatever the group's order."""
    return Units(doc, sorted(map(offsets, spans)))


def gold_spans(example: Example, key: str) -> list[Span]:
    """The reference's units in the order of the text; none without the key."""
    if key not in example.reference.spans:
        return []
    return sorted(given_spans(example.reference, key), key=offsets)
