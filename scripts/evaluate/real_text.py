"""Scores on real documents, from raw text."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_argmine.annotations import ADUS
from spacy_argmine.models.lexical.features.links import Argument
from spacy_argmine.pipeline.scoring import (
    macro_f,
    overlapping_labels,
    per_label_scores,
)
from spacy_argmine.pipeline.units import as_units


def units(doc: Doc) -> list[Span]:
    return list(doc.spans[ADUS])


def share(flags: Any) -> float:
    return round(fmean(flags), 4)


def beside_majority(pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    """Macro-F1 of gold and predicted labels, and of always giving the commonest."""
    majority = Counter(gold for gold, _ in pairs).most_common(1)[0][0]
    return {
        "macro_f": round(macro_f(pairs), 4),
        "majority_baseline": round(macro_f((gold, majority) for gold, _ in pairs), 4),
    }


def thesis_scores(examples: Sequence[Example]) -> dict[str, Any]:
    """In texts that have a thesis: whether our top-scored units state it."""
    examples = [eg for eg in examples if eg.reference._.major_claims]
    ranked = []
    for example in examples:
        best = sorted(units(example.predicted), key=lambda u: -u._.stance_scores["mcl"])
        gold = units(example.reference)
        ranked.append([overlapping_labels([unit], gold)[0] for unit in best[:3]])
    gold_labels = [[unit.label_ for unit in units(eg.reference)] for eg in examples]
    return {
        "first": share(labels[0] == "mcl" for labels in ranked),
        "among_three": share("mcl" in labels for labels in ranked),
        "given_one": share(bool(eg.predicted._.major_claims) for eg in examples),
        "first_unit": share(labels[0] == "mcl" for labels in gold_labels),
        "last_unit": share(labels[-1] == "mcl" for labels in gold_labels),
        "first_three": share("mcl" in labels[:3] for labels in gold_labels),
        "last_three": share("mcl" in labels[-3:] for labels in gold_labels),
        "texts": len(examples),
    }


def label_scores(examples: Sequence[Example]) -> dict[str, Any]:
    """Each gold unit gets the predicted label that covers most of it."""
    pairs = [
        (unit.label_, label)
        for eg in examples
        for unit, label in zip(
            units(eg.reference),
            overlapping_labels(units(eg.reference), units(eg.predicted)),
        )
        if unit.label_
    ]
    return {
        **beside_majority(pairs),
        "per_label": {
            k: round(v.fscore, 4) for k, v in per_label_scores(pairs).items()
        },
        "units": len(pairs),
    }


def document_scores(examples: Sequence[Example]) -> dict[str, Any]:
    reports = [
        eg.predicted
        for eg in examples
        if eg.reference.spans[ADUS].attrs["kind"] == "report"
    ]
    return {
        "thesis": thesis_scores(examples),
        **label_scores(examples),
        "reports": len(reports),
        "reports_given_a_thesis": share(bool(doc._.major_claims) for doc in reports),
        "report_units_not_neut": share(
            u.label_ != "neut" for doc in reports for u in units(doc)
        ),
    }


def target_scores(examples: Sequence[Example], nlp: Language) -> dict[str, Any]:
    """The linker alone, on the gold units and labels."""
    linker: Any = nlp.get_pipe("argument_linker")
    right, chained = [], []
    for gold, doc in ((eg.y, eg.x) for eg in examples if eg.y._.major_claims):
        found = linker.model.predict(
            [Argument(as_units(doc, units(gold)), [u.label_ for u in units(gold)])]
        )[0]
        targets = {r["source"]: r["target"] for r in found}
        arguing = [i for i, unit in enumerate(units(gold)) if unit.label_ != "neut"]
        before = dict(zip(arguing[1:], arguing))
        for relation in gold._.arg_relations:
            right.append(relation["target"] == targets.get(relation["source"]))
            chained.append(relation["target"] == before.get(relation["source"]))
    return {"right_target": share(right), "attach_to_previous": share(chained)}
