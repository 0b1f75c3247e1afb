"""Sets how readily the topic model gives a side, on real text.

Written texts show their side more plainly than real ones, and half of them have one.
A model that learned from them finds a side in most real remarks that have none.
"""

from random import Random
from typing import Any

import numpy
from thinc.api import Model

from scripts.topics.data import Case, case, development_items
from spacy_argmine.annotations import TOPIC_LABELS
from spacy_argmine.models.topics import NEUTRAL, OWN, Pair
from spacy_argmine.pipeline.scoring import macro_f
from spacy_argmine.text.normalize import NormalText

STRENGTHS = 1.0, 0.75  # of the changes: less keeps more of the entailment model
HANDICAPS = numpy.arange(0, 4.1, 0.25)  # of both sides, in log odds


def development_cases() -> list[Case]:
    """Half are asked the reverse, since most authors are for their own subject."""
    forms = "for", "against"
    items = enumerate(development_items())
    return [case(item, forms[number % 2], Random(0)) for number, item in items]


def scores(cases: list[Case], logits: numpy.ndarray) -> numpy.ndarray:
    """Macro-F1 with each handicap, counting `unrelated` as `neutral`."""
    golds = [TOPIC_LABELS[min(TOPIC_LABELS.index(c.side), NEUTRAL)] for c in cases]
    found = []
    for handicap in HANDICAPS:
        columns = (logits - handicap * (numpy.arange(OWN) < NEUTRAL)).argmax(axis=1)
        labels = (TOPIC_LABELS[min(column, NEUTRAL)] for column in columns)
        found.append(macro_f(zip(golds, labels)))
    return numpy.array(found)


def calibrate(model: Model) -> None:
    cases = development_cases()
    pairs = [
        Pair(*(NormalText(part, c.item.lang).cased for part in (c.item.text, c.claim)))
        for c in cases
    ]
    up, trials = model.get_param("up"), []
    for strength in STRENGTHS:
        model.set_param("up", up * strength)
        found = scores(cases, numpy.log(model.predict(pairs)[:, :OWN] + 1e-12))
        print(f"Strength {strength}, macro-F1 by handicap: {found.round(3)}")
        # With its neighbours, since the sample is small.
        smooth = numpy.convolve(numpy.pad(found, 1, "edge"), numpy.ones(3), "valid")
        trials.append((smooth.max(), strength, HANDICAPS[smooth.argmax()]))
    _, strength, handicap = max(trials)
    model.set_param("up", up * strength)
    head: Any = model.get_param("head").copy()
    head[-1, :NEUTRAL] -= handicap  # the last state is always 1
    model.set_param("head", head)
