"""Trains the bundled weights of `topic_stance_classifier`. It takes three CPU hours."""

from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from scripts.topics.calibration import calibrate
from scripts.topics.data import (
    TURNED,
    Case,
    Item,
    any_form,
    argkp_items,
    case,
    is_hard,
    quoted,
    training_items,
)
from spacy_argmine.lang import get_profile
from spacy_argmine.pipeline.defaults import blank
from spacy_argmine.topic_annotations import store_topics, store_unit_topics


class Plan(NamedTuple):
    steps: int
    warm_up: int
    cool_down: int
    rate: float
    english: int  # arguments of ArgKP in an epoch


FIRST, SECOND = Plan(1950, 40, 900, 1e-3, 600), Plan(260, 15, 180, 7e-4, 0)
ITEMS_PER_STEP = 12
SEEN_AGAIN = 900
# The share of texts that are shown a second time: with another topic, as a quotation,
# or beside a neutral text.
UNRELATED_SHARE, QUOTED_SHARE, JOINED_SHARE = 0.08, 0.06, 0.05

Twins = tuple[Case, Case]
pipeline = cache(blank)


def as_typed(one: Case, random: Random) -> Case:
    claim = one.claim
    if random.random() < 0.15:
        claim = claim[0].swapcase() + claim[1:]
    if random.random() < 0.2 and len(claim.encode()) > 30:
        claim += "。" if one.item.lang == "zh" else "."
    return one._replace(claim=claim)


def twins(item: Item, random: Random) -> Twins:
    """A text that takes a side is read with a claim and with its reverse.

    Its tone then predicts nothing, and only the claim's direction can lower the loss.
    Any other is one case twice, so that it weighs as much. It is still read once.
    """
    forms = item.forms
    if item.label not in TURNED or "against" not in forms:
        return (as_typed(any_form(item, random), random),) * 2
    if random.random() < 0.4:  # the first two differ by little but a negation
        forms = {form: forms[form][:1] for form in ("for", "against")}
    else:
        forms = {
            "for": forms["for"] + forms.get("phrase", []),
            "against": forms["against"] + forms.get("opposite", []),
        }
    first, second = (case(item._replace(forms=forms), f, random) for f in forms)
    return as_typed(first, random), as_typed(second, random)


def variants(items: list[Item], random: Random) -> Iterator[Item]:
    neutral: dict[str, list[str]] = {}
    for item in items:
        if item.label == "neutral":
            neutral.setdefault(item.group, []).append(item.text)
    for item in items:
        yield item
        other = random.choice(
            [o for o in random.sample(items, 40) if o.lang == item.lang]
        )
        if other.group != item.group and random.random() < UNRELATED_SHARE:
            yield other._replace(text=item.text, label="unrelated", quoted=False)
        if item.label not in TURNED or item.quoted or "against" not in item.forms:
            continue
        if random.random() < QUOTED_SHARE:
            yield quoted(item, random)
        if item.group in neutral and random.random() < JOINED_SHARE:
            texts = random.sample([item.text, random.choice(neutral[item.group])], 2)
            yield item._replace(text=" ".join(texts))


def batches(items: list[Item], arguments: int) -> Iterator[list[Case]]:
    """Three parts each, whose texts are of like length, so that little is padding."""

    def length(cases: Twins) -> float:
        one = cases[0]
        per_letter = 2.7 if one.item.lang == "zh" else 1
        return len(one.item.text + one.claim) * per_letter * random.uniform(0.95, 1.05)

    random, english, size = Random(0), list(argkp_items()), ITEMS_PER_STEP // 3
    while True:
        epoch = [*variants(items, random), *random.sample(english, arguments)]
        every = sorted((twins(item, random) for item in epoch), key=length)
        parts = [every[i : i + size] for i in range(0, len(every), size)]
        random.shuffle(parts)
        for i in range(0, len(parts), 3):
            yield [one for part in parts[i : i + 3] for pair in part for one in pair]


def example_of(one: Case) -> Example:
    nlp: Language = pipeline(one.item.lang)
    gold = nlp.make_doc(one.item.text)
    gold.spans["adus"] = [gold[:]]
    store_topics(gold, {one.claim: one.label})
    store_unit_topics(gold, [{one.claim: one.side}])
    return Example(nlp.make_doc(one.item.text), gold)


def learn(pipe: Any, items: list[Item], plan: Plan) -> None:
    optimizer = Adam(plan.rate, use_averages=False)
    losses: dict[str, float] = {}
    for step, batch in zip(range(1, plan.steps), batches(items, plan.english)):
        share = min(step / plan.warm_up, 1, (plan.steps - step) / plan.cool_down)
        optimizer.learn_rate = plan.rate * share
        pipe.update(map(example_of, batch), sgd=optimizer, losses=losses)
        if step % 50 == 0:
            print(f"Step {step}: loss {losses.pop(pipe.name) / 50:.3f}", flush=True)


def rounds() -> list[tuple[list[Item], Plan]]:
    items = training_items()
    hard = [item for item in items if is_hard(item)]
    others = [item for item in items if not is_hard(item)]
    again = Random(0).sample(others, SEEN_AGAIN)
    return [(others, FIRST), (hard + again, SECOND)]


def main() -> None:
    fix_random_seed(0)
    pipe: Any = blank("xx").add_pipe("topic_stance_classifier", config={"finder": None})
    every = rounds()
    example = example_of(case(every[0][0][0], "for", Random(0)))
    pipe.initialize(lambda: [example], from_scratch=True)
    for items, plan in every:
        learn(pipe, items, plan)
    calibrate(pipe.model)
    path = get_profile("xx").weights_path(pipe.model.attrs["bundled"])
    print(f"{path.name}: {path.write_bytes(pipe.to_bytes()):,} bytes")


if __name__ == "__main__":
    main()
