"""Scores before and after adapting, with intervals from resampled documents."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.training import Example

from ..annotations import STANCE_LABELS
from ..pipeline.base import ArgminePipe
from ..pipeline.classifier import UnitClassifier
from ..pipeline.linker import Linker
from ..pipeline.scoring import attachment_pairs, overlapping_labels
from ..pipeline.segmenter import Segmenter
from ..pipeline.stance_classifier import StanceClassifier
from ..pipeline.topic_classifier import TopicClassifier
from ..pipeline.topic_training import gold_claims
from ..pipeline.units import gold_spans, make_spans, offsets
from ..topic_annotations import unit_stances

FOLDS = 4
# Each fold costs an adaptation, and with so many documents the interval is narrow.
_ENOUGH_HELD_OUT = 300
_RESAMPLES = 1000

Say = Callable[[str], None]
# Each document's decisions, as the right and the given answer. Empty stands for none.
Decisions = list[list[tuple[str, str]]]


class Estimate(NamedTuple):
    value: float
    low: float  # of the 95% interval
    high: float


class Comparison(NamedTuple):
    measure: str
    before: Estimate
    after: Estimate
    gain: Estimate

    @property
    def verdict(self) -> str:
        if round(self.gain.value, 2) <= 0:
            return "no better"
        return "better" if self.gain.low > 0 else "may be chance"


class Outcome(NamedTuple):
    held_out: int  # documents
    scores: dict[str, Comparison]  # by component
    changed: dict[str, bool]  # of each component that had labels

    def lines(self) -> Iterator[str]:
        if self.scores:
            yield f"On {self.held_out} held-out documents, with 95% intervals:"
            yield from _table(self.scores)
        elif self.changed:
            yield f"Not measured: holding documents out takes {FOLDS} different ones."
        if same := [name for name, changed in self.changed.items() if not changed]:
            yield f"Kept as they were, for want of a gain: {', '.join(same)}"
        verdicts = {comparison.verdict for comparison in self.scores.values()}
        if verdicts == {"no better"} or not any(self.changed.values()):
            yield "The result is no better than its base. Correct more documents."
        elif verdicts and "better" not in verdicts:
            yield "The result may be no better than its base. Correct more documents."


def _table(scores: dict[str, Comparison]) -> Iterator[str]:
    rows = [["component", "score", "before", "after", "gain", ""]]
    for name, found in scores.items():
        levels = ("{:.2f} ({:.2f} to {:.2f})".format(*x) for x in found[1:3])
        gain = "{:+.2f} ({:+.2f} to {:+.2f})".format(*found.gain)
        rows.append([name, found.measure, *levels, gain, found.verdict])
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def held_out_scores(
    nlp: Language, pipes: list[ArgminePipe], examples: Sequence[Example], say: Say
) -> tuple[int, dict[str, Comparison]]:
    """Each document is scored by models that have not seen its text."""
    texts = [example.reference.text for example in examples]
    order = sorted(set(texts))
    if len(order) < FOLDS:
        return 0, {}
    Random(0).shuffle(order)
    folds = {text: place % FOLDS for place, text in enumerate(order)}
    held_out: list[Example] = []
    after: dict[str, Decisions] = {pipe.name: [] for pipe in pipes}
    for fold in range(FOLDS):
        train = [eg for eg, text in zip(examples, texts) if folds[text] != fold]
        test = [eg for eg, text in zip(examples, texts) if folds[text] == fold]
        say(f"Learning from {len(train)} documents, with {len(test)} held out")
        for name, found in trial(nlp, pipes, train, test).items():
            after[name] += found
        held_out += test
        if len(held_out) >= _ENOUGH_HELD_OUT:
            break
    before = decisions(nlp, pipes, held_out)
    scores = {p.name: compare(p, before[p.name], after[p.name]) for p in pipes}
    return len(held_out), {name: found for name, found in scores.items() if found}


def trial(
    nlp: Language,
    pipes: Sequence[ArgminePipe],
    train: Sequence[Example],
    test: Sequence[Example],
) -> dict[str, Decisions]:
    """What the components decide once adapted. They are then put back as they were."""
    saved = [pipe.to_bytes() for pipe in pipes]
    for pipe in pipes:
        pipe.adapt(train)
    found = decisions(nlp, pipes, test)
    for pipe, weights in zip(pipes, saved):
        pipe.from_bytes(weights)
    return found


def decisions(
    nlp: Language, pipes: Sequence[ArgminePipe], examples: Sequence[Example]
) -> dict[str, Decisions]:
    """By each component's name. The pipeline is given raw text."""
    slow = [name for name, pipe in nlp.pipeline if isinstance(pipe, TopicClassifier)]
    if any(pipe.name not in slow for pipe in pipes):
        docs = nlp.pipe((eg.reference.text for eg in examples), disable=slow)
        examples = [Example(doc, eg.reference) for doc, eg in zip(docs, examples)]
    return {
        pipe.name: _topic_decisions(pipe, nlp, examples)
        if isinstance(pipe, TopicClassifier)
        else [list(_unit_decisions(pipe, example)) for example in examples]
        for pipe in pipes
    }


def _unit_decisions(pipe: ArgminePipe, example: Example) -> Iterator[tuple[str, str]]:
    key = pipe.spans_key
    gold, found = gold_spans(example, key), list(example.predicted.spans.get(key, ()))
    if isinstance(pipe, UnitClassifier):
        gold = [span for span in gold if span.label]
        yield from zip((span.label_ for span in gold), overlapping_labels(gold, found))
    elif gold and isinstance(pipe, Segmenter):
        wanted, given = set(map(offsets, gold)), set(map(offsets, found))
        for unit in wanted | given:
            yield "unit" * (unit in wanted), "unit" * (unit in given)
    elif gold and example.reference.spans[key].attrs.get("relations"):
        # A wrong answer is both missed and false, which makes F1 the share of right.
        for right, answer in attachment_pairs(example, key):
            if right[0] >= 0:
                is_right = right == answer
                yield from (
                    [("link", "link")] if is_right else [("link", ""), ("", "link")]
                )


def _topic_decisions(
    pipe: TopicClassifier, nlp: Language, examples: Sequence[Example]
) -> Decisions:
    key, docs, stances = pipe.spans_key, [], []
    for example in examples:
        gold, doc = example.reference, nlp.make_doc(example.reference.text)
        units = unit_stances(gold.spans[key]) if key in gold.spans else []
        if any(units):
            doc.spans[key] = make_spans(doc, list(map(offsets, gold.spans[key])))
        docs.append(doc)
        stances.append([gold._.topic_stance, *units])
    claims = [gold_claims(example, key, pipe.topics) for example in examples]
    return [
        [
            (stance["label"], given[name]["label"])
            for right, given in zip(wanted, [result.stances, *(result.units or ())])
            for name, stance in right.items()
        ]
        for wanted, result in zip(stances, pipe.predict(docs, claims))
    ]


def compare(
    pipe: ArgminePipe, before: Decisions, after: Decisions
) -> Comparison | None:
    """None if the documents asked nothing of the component."""
    labels = sorted({right for own in after for right, _ in own} - {""})
    if not labels:
        return None
    measure = "macro-F1"
    if isinstance(pipe, Segmenter | Linker):
        measure = "F1 of units" if isinstance(pipe, Segmenter) else "right relations"
    elif isinstance(pipe, TopicClassifier) and "unrelated" not in labels:
        before, after = (_renamed(x, {"unrelated": "neutral"}) for x in (before, after))
    elif isinstance(pipe, StanceClassifier) and set(labels) - set(STANCE_LABELS):
        before = _renamed(before, _nearest_labels(before, labels))
    count = len(after)
    draws = numpy.random.default_rng(0).multinomial(
        count, [1 / count] * count, _RESAMPLES
    )
    draws = numpy.vstack([numpy.ones(count), draws])
    old, new = (_macro_f(draws, found, labels) for found in (before, after))
    return Comparison(measure, *map(_estimate, (old, new, new - old)))


def _renamed(found: Decisions, names: dict[str, str]) -> Decisions:
    return [[(right, names.get(x, x)) for right, x in own] for own in found]


def _nearest_labels(found: Decisions, labels: list[str]) -> dict[str, str]:
    """A model that lacks the user's labels gets credit for those most like its own."""
    both = Counter(pair for own in found for pair in own)
    right, given = (Counter(pair[i] for pair in both.elements()) for i in (0, 1))
    return {
        name: max(labels, key=lambda x: both[x, name] / (right[x] + given[name]))
        for name in given.keys() - {"", *labels}
    }


def _macro_f(
    draws: numpy.ndarray, found: Decisions, labels: list[str]
) -> numpy.ndarray:
    """For each row of how often each document is drawn."""
    columns = {label: i for i, label in enumerate(labels)}
    counts = numpy.zeros((3, len(found), len(labels) + 1))
    for doc, own in enumerate(found):
        for right, given in own:
            counts[0, doc, columns.get(right, -1)] += right == given
            counts[1, doc, columns.get(right, -1)] += 1
            counts[2, doc, columns.get(given, -1)] += 1
    hits, wanted, answered = draws @ counts[:, :, :-1]
    scores = 2 * hits / numpy.maximum(wanted + answered, 1)
    present = (wanted > 0).sum(axis=1)
    return scores.sum(axis=1) / numpy.where(present, present, numpy.nan)


def _estimate(scores: numpy.ndarray) -> Estimate:
    low, high = numpy.nanquantile(scores, [0.025, 0.975]).tolist()
    return Estimate(float(scores[0]), low, high)
