"""Fits the bundled finder of passages.

It learns to tell a text's own topic from the others of its batch. Its threshold is then
set on real text: a short remark often leaves its topic unnamed and is cheap to read, so
more of those are let through.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from statistics import linear_regression
from typing import NamedTuple

import numpy
import srsly
import torch
from spacy.util import minibatch

from scripts.data.real_texts import real_texts
from scripts.topics.data import TURNED, Item, is_hard, training_items
from spacy_argmine.models.neural.encoder import DEFAULT_ENCODER, get_encoder
from spacy_argmine.models.neural.topics.finder import (
    LAYERS,
    WEIGHTS,
    Pieces,
    Weights,
    likeness,
)
from spacy_argmine.pipeline.defaults import blank
from spacy_argmine.pipeline.topic_passages import doc_passages, unit_passages
from spacy_argmine.text.normalize import NormalText

STEPS, TOPICS_PER_STEP, REAL_PER_STEP = 1800, 32, 8
WIDTH, COMMON_DIRECTIONS = 256, 8
RATES = {"piece": 1e-4, "whole": 1e-4, "text": 2e-3, "claim": 2e-3, "slopes": 3e-2}
# Of the pairs of an unrelated text and a topic, by the text's number of pieces.
LET_THROUGH = {(15, 25): 0.45, (60, 1000): 0.02}

States = dict[str, numpy.ndarray]


class Related(NamedTuple):
    text: str
    claims: list[str]
    group: str


def related_texts(items: list[Item], lang: str) -> Iterator[Related]:
    posts = set()
    for item in items:
        if item.lang != lang or item.label == "unrelated":
            continue
        # A post has several topics, and those that it is neutral to are loose.
        if "against" not in item.forms:
            if item.label not in TURNED or item.group in posts:
                continue
            posts.add(item.group)
        parts = item.text, *(claim for form in item.forms.values() for claim in form)
        text, *claims = (NormalText(part, lang).cased for part in parts)
        yield Related(text, claims, item.group)


def other_texts(lang: str, random: Random) -> list[str]:
    """Passages and units of real documents, which few of the topics have a bearing on."""
    texts = []
    for doc in random.sample(real_texts(blank(lang), "train"), 250):
        texts.append(random.choice(doc_passages(doc)).text)
        units = list(doc.spans["adus"])
        for unit in random.sample(units, min(3, len(units))):
            bounds = unit.start_char, unit.end_char
            texts += (passage.text for passage in unit_passages(doc, bounds))
    return texts


def read(texts: Iterable[str]) -> States:
    encoder = get_encoder(DEFAULT_ENCODER, LAYERS)
    states: States = {}
    for some in minibatch(sorted(set(texts)), 2000):
        states.update(zip(some, (s.astype("f2") for s in encoder.piece_states(some))))
    return states


def first_weights(states: States, random: Random) -> Weights:
    """The pieces' main directions, less those that only tell a language or a place."""
    sample = numpy.vstack(random.sample(list(states.values()), 1500), dtype="float32")
    spreads, directions = numpy.linalg.eigh(numpy.cov(sample.T))
    kept = slice(-WIDTH - COMMON_DIRECTIONS, -COMMON_DIRECTIONS)
    projection = directions[:, kept] / spreads[kept] ** 0.25
    projection *= 0.5 / (sample @ projection).std() * sample.std()
    gate = numpy.zeros(sample.shape[1])
    weights = {
        "mean": sample.mean(axis=0),
        "piece": projection,
        "whole": projection,
        "text": numpy.append(gate, 0),
        "claim": numpy.append(gate, 2),
        "slopes": numpy.array([6, 3, 10, 0, 0, 0, -5]),
    }
    return {name: torch.tensor(array).float() for name, array in weights.items()}


def table(
    texts: list[str], claims: list[str], states: States, weights: Weights
) -> torch.Tensor:
    return likeness(
        Pieces.of([states[text] for text in texts], weights, "text"),
        Pieces.of([states[claim] for claim in claims], weights, "claim"),
        weights,
    )


def learn(
    weights: Weights,
    related: dict[str, list[Related]],
    others: dict[str, list[str]],
    states: States,
    random: Random,
) -> None:
    groups = [
        {"params": [weights[name].requires_grad_()], "lr": rate}
        for name, rate in RATES.items()
    ]
    optimizer = torch.optim.Adam(groups)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, STEPS)
    for step in range(STEPS):
        lang = ("ru", "zh", "ru")[step % 3]
        drawn = random.sample(related[lang], TOPICS_PER_STEP)
        batch = list({one.group: one for one in drawn}.values())
        texts = [one.text for one in batch] + random.sample(others[lang], REAL_PER_STEP)
        claims = [random.choice(one.claims) for one in batch]
        logits = table(texts, claims, states, weights)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            logits, torch.eye(*logits.shape), pos_weight=torch.tensor(10.0)
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()


@torch.no_grad()
def set_threshold(
    weights: Weights,
    related: dict[str, list[Related]],
    others: dict[str, list[str]],
    states: States,
    random: Random,
) -> None:
    """It is linear in 1 / pieces, so the last slopes can hold it."""
    scores = defaultdict(list)
    inverses: dict[tuple[int, int], list[float]] = defaultdict(list)
    for lang, every in others.items():
        for fewest, most in LET_THROUGH:
            texts = [text for text in every if fewest <= len(states[text]) <= most]
            claims = [random.choice(r.claims) for r in random.sample(related[lang], 60)]
            scores[fewest, most].append(table(texts, claims, states, weights).flatten())
            inverses[fewest, most] += (1 / len(states[text]) for text in texts)
    points = [
        (numpy.median(inverses[key]), float(torch.cat(scores[key]).quantile(1 - share)))
        for key, share in LET_THROUGH.items()
    ]
    slope, intercept = linear_regression(*zip(*points))
    weights["slopes"][-3] -= slope
    weights["slopes"][-1] -= intercept


def main() -> None:
    # The hard texts teach sides, and nothing new about subjects.
    items = [item for item in training_items() if not is_hard(item)]
    random = Random(0)
    related = {lang: list(related_texts(items, lang)) for lang in ("ru", "zh")}
    others = {lang: other_texts(lang, random) for lang in related}
    texts = [text for own in others.values() for text in own]
    texts += (t for own in related.values() for r in own for t in (r.text, *r.claims))
    states = read(texts)
    weights = first_weights(states, random)
    learn(weights, related, others, states, random)
    set_threshold(weights, related, others, states, Random(1))
    saved = {
        "fingerprint": get_encoder(DEFAULT_ENCODER, LAYERS).fingerprint,
        "weights": {name: w.detach().half().numpy() for name, w in weights.items()},
    }
    srsly.write_msgpack(WEIGHTS, saved)


if __name__ == "__main__":
    main()
