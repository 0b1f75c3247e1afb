"""Scores for `spacy evaluate`. They compare offsets, so tokens may differ."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ..annotations import ATTACKS, Relation
from .units import offsets, text_order


def _spans(doc: Doc, key: str) -> list[Span]:
    return list(doc.spans.get(key, ()))


def align_units(
    gold: Sequence[Span], predicted: Sequence[Span]
) -> list[dict[int, int]]:
    """For each gold unit: the characters it shares with each predicted one."""
    order = text_order(predicted)
    ends = [predicted[i].end_char for i in order]
    overlaps = []
    for span in gold:
        shared = {}
        for at in range(bisect_right(ends, span.start_char), len(order)):
            start, end = offsets(predicted[order[at]])
            if start >= span.end_char:
                break
            shared[order[at]] = min(end, span.end_char) - max(start, span.start_char)
        overlaps.append(shared)
    return overlaps


def overlapping_labels(gold: Sequence[Span], predicted: Sequence[Span]) -> list[str]:
    """The predicted label that covers most of each gold unit; empty if none does."""
    labels = []
    for shared in align_units(gold, predicted):
        sizes: dict[str, int] = defaultdict(int)
        for i, size in shared.items():
            sizes[predicted[i].label_] += size
        labels.append(max(sizes, key=sizes.__getitem__, default=""))
    return labels


def per_label_scores(pairs: Iterable[tuple[str, str]]) -> dict[str, PRFScore]:
    """Counts for each label that occurs in the gold half of (gold, predicted)."""
    pairs = list(pairs)
    scores = {label: PRFScore() for label in sorted({gold for gold, _ in pairs})}
    for gold, predicted in pairs:
        if gold == predicted:
            scores[gold].tp += 1
        else:
            scores[gold].fn += 1
            if predicted in scores:
                scores[predicted].fp += 1
    return scores


def macro_f(pairs: Iterable[tuple[str, str]]) -> float:
    scores = per_label_scores(pairs)
    return sum(score.fscore for score in scores.values()) / len(scores)


def score_labels(
    examples: Iterable[Example], *, spans_key: str, prefix: str, **kwargs: Any
) -> dict[str, Any]:
    pairs: list[tuple[str, str]] = []
    for example in examples:
        gold = [span for span in _spans(example.reference, spans_key) if span.label]
        predicted = overlapping_labels(gold, _spans(example.predicted, spans_key))
        pairs.extend(zip((span.label_ for span in gold), predicted))
    per_type = {name: prf.to_dict() for name, prf in per_label_scores(pairs).items()}
    return {
        f"{prefix}_macro_f": macro_f(pairs) if pairs else None,
        f"{prefix}_per_type": per_type or None,
    }


def score_units(
    examples: Iterable[Example], *, spans_key: str, **kwargs: Any
) -> dict[str, Any]:
    """A predicted unit is right if both its ends are."""
    score, any_gold = PRFScore(), False
    for example in examples:
        if spans_key in example.reference.spans:
            any_gold = True
            score.score_set(
                set(map(offsets, _spans(example.predicted, spans_key))),
                set(map(offsets, _spans(example.reference, spans_key))),
            )
    return {f"adus_{k}": v if any_gold else None for k, v in score.to_dict().items()}


def relation_functions(relations: Sequence[Relation]) -> dict[int, str]:
    """Support or attack, by source; `add` does what the relation it joins does."""
    outgoing = {relation["source"]: relation for relation in relations}
    functions = {}
    for source, relation in outgoing.items():
        for _ in outgoing:
            if relation["type"] != "add" or relation["target"] not in outgoing:
                break
            relation = outgoing[relation["target"]]
        functions[source] = "attack" if relation["type"] in ATTACKS else "support"
    return functions


ROOT, UNATTACHED = -1, -2
Attachment = tuple[int, str]


def _attachments(doc: Doc, key: str) -> list[Attachment]:
    relations = doc.spans[key].attrs.get("relations", ()) if key in doc.spans else ()
    functions = relation_functions(relations)
    attachments = [
        (ROOT, "claim") if span.label_ == "mcl" else (UNATTACHED, "")
        for span in _spans(doc, key)
    ]
    for relation in relations:
        attachments[relation["source"]] = (
            relation["target"],
            functions[relation["source"]],
        )
    return attachments


def attachment_pairs(example: Example, key: str) -> list[tuple[Attachment, Attachment]]:
    """Per gold unit: gold and predicted (target, function), both in gold indices."""
    gold_units, units = _spans(example.reference, key), _spans(example.predicted, key)
    to_gold = [
        max(s, key=s.__getitem__, default=UNATTACHED)
        for s in align_units(units, gold_units)
    ]
    predicted = _attachments(example.predicted, key)
    pairs = []
    for i, (gold, shared) in enumerate(
        zip(_attachments(example.reference, key), align_units(gold_units, units))
    ):
        options = [
            (to_gold[target] if target >= 0 else target, function)
            for target, function in (
                predicted[j]
                for j in sorted(shared, key=shared.__getitem__, reverse=True)
            )
        ]
        # Of the pieces of one gold unit, the largest that points out of it counts.
        pairs.append((gold, next((o for o in options if o[0] != i), (UNATTACHED, ""))))
    return pairs


def score_relations(
    examples: Iterable[Example], *, spans_key: str, **kwargs: Any
) -> dict[str, Any]:
    pairs = [
        (gold, predicted)
        for example in examples
        if spans_key in example.reference.spans
        and "relations" in example.reference.spans[spans_key].attrs
        for gold, predicted in attachment_pairs(example, spans_key)
        if gold[0] != UNATTACHED
    ]
    if not pairs:
        return {"arg_uas": None, "arg_las": None}
    return {
        "arg_uas": sum(gold[0] == found[0] for gold, found in pairs) / len(pairs),
        "arg_las": sum(gold == found for gold, found in pairs) / len(pairs),
    }


@registry.scorers("spacy_argmine.stance_scorer.v1")
def make_stance_scorer() -> Callable:
    return partial(score_labels, prefix="stance")


@registry.scorers("spacy_argmine.paragraph_scorer.v1")
def make_paragraph_label_scorer() -> Callable:
    return partial(score_labels, prefix="arg")


@registry.scorers("spacy_argmine.segmenter_scorer.v1")
def make_segmenter_scorer() -> Callable:
    return score_units


@registry.scorers("spacy_argmine.linker_scorer.v1")
def make_linker_scorer() -> Callable:
    return score_relations
