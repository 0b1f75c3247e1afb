"""Tables 1, 2, 3 and 6 of Fishcheva, Goloviznina & Kotelnikov (2021)."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any, NamedTuple
from unittest.mock import patch
from zipfile import ZipFile

import numpy
import spacy
import srsly
import typer
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold
from spacy.tokens import Doc

from scripts.data import corpora
from scripts.evaluate.protocols import (
    METRICS,
    Outcome,
    attrs_of,
    summarize,
    write_metrics,
)
from scripts.reproduce.bagging import QuickBagging
from scripts.reproduce.checkpoints import CHECKPOINTS, Checkpoints, fingerprint
from spacy_argmine.annotations import ADUS
from spacy_argmine.formats.xml import parse_xml
from spacy_argmine.models.estimator import CONTEXT
from spacy_argmine.models.papers.fishcheva import (
    FishchevaEstimator,
    build_fishcheva_model,
)
from spacy_argmine.models.papers.fishcheva_features import GROUPS, NEIGHBOURS, Row
from spacy_argmine.models.papers.learners import LEARNERS
from spacy_argmine.pipeline.units import as_units

LABELS = ("pro", "opp")
FOLDS = 5
PROTOCOLS = ("units", "documents")
ARCHIVES = {
    "argmicro": ("translated_part1_machine.zip", "translated_part2_machine.zip"),
    "persessays": ("PersEssaysRus.zip",),
}
# The columns of Table 6: feature groups, and the neighbours that give theirs.
FEATURE_SETS: dict[str, tuple[Sequence[str], Sequence[str]]] = {
    "all": (GROUPS, tuple(NEIGHBOURS)),
    "lexical": (("markers", "modals"), tuple(NEIGHBOURS)),
    "no_markers": (("modals", "punctuation", "morphosyntax"), tuple(NEIGHBOURS)),
    "no_previous": (GROUPS, ("next",)),
}


class Unit(NamedTuple):
    """A pro or opp unit. The others only lend their features to their neighbours."""

    corpus: str
    doc: str
    position: int
    label: str
    row: Row
    folds: dict[str, int]  # by protocol


class Run(NamedTuple):
    protocol: str
    train: tuple[str, ...]  # each is tested on its own held-out fold
    learner: str = "xgboost"
    features: str = "all"
    grid: dict[str, list[Any]] | None = None  # None is the paper's

    def name(self, test: str) -> str:
        train = "+".join(self.train)
        return "/".join((self.protocol, train, test, self.learner, self.features))


def plan() -> list[Run]:
    """Every run; the slowest come last."""
    alone = [(name,) for name in ARCHIVES]
    sets = [*alone, tuple(ARCHIVES)]
    runs = [
        Run(protocol, train, learner)
        for learner in ("svm", "xgboost")
        for protocol in PROTOCOLS
        for train in sets
    ]
    runs += [
        Run(protocol, train, features=features)
        for features in FEATURE_SETS
        for protocol in PROTOCOLS
        for train in alone
        if features != "all"
    ]
    runs += [
        Run(protocol, train, "bagging") for train in sets for protocol in PROTOCOLS
    ]
    return runs


def _estimator(**settings: Any) -> FishchevaEstimator:
    return build_fishcheva_model(**settings).attrs["estimator"]


def target_units(corpus: str, docs: Sequence[Doc]) -> list[Unit]:
    """The units with all their features, which are worked out once for every run."""
    estimator = _estimator()
    X = [as_units(doc, list(doc.spans[ADUS])) for doc in docs]
    rows = iter(estimator.rows(X, estimator.feature_settings("ru")))
    fold_of = {id_: n for n, ids in enumerate(corpora.folds(corpus)) for id_ in ids}
    units = []
    for doc in docs:
        id_ = attrs_of(doc)["doc_id"]
        for position, (span, row) in enumerate(zip(doc.spans[ADUS], rows)):
            if span.label_ in LABELS:
                folds = {"documents": fold_of[id_]}
                units.append(Unit(corpus, id_, position, span.label_, row, folds))
    labels = [unit.label for unit in units]
    splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    for fold, (_, held_out) in enumerate(splitter.split(labels, labels)):
        for i in held_out:
            units[i].folds["units"] = fold
    return units


def select(row: Row, features: str) -> Row:
    groups, context = FEATURE_SETS[features]
    dropped = set(NEIGHBOURS) - set(context)
    return {
        name: count
        for name, count in row.items()
        if (parts := name.split("/", 2))[0] not in dropped and parts[1] in groups
    }


def run_fold(run: Run, units: Sequence[Unit], fold: int) -> dict[str, Any]:
    """Fit without one fold, and give the probability of opp for each unit in it."""
    rows = [select(unit.row, run.features) for unit in units]
    held_out = [unit.folds[run.protocol] == fold for unit in units]
    classes = numpy.where(held_out, CONTEXT, [LABELS.index(u.label) for u in units])
    # The inner search splits as the outer folds do.
    groups = numpy.arange(len(units))
    if run.protocol == "documents":
        groups = numpy.unique([unit.doc for unit in units], return_inverse=True)[1]
    estimator = _estimator(learner=run.learner, grid=run.grid)
    with patch.dict(LEARNERS, bagging=QuickBagging):
        state = estimator.fit_rows(rows, classes, groups)
    estimator.set_state(state)
    scores = estimator.predict_rows([row for row, out in zip(rows, held_out) if out])
    return {"params": state["params"], "opp": scores[:, 1].tolist()}


def cross_validate(
    run: Run, units: Sequence[Unit], steps: Checkpoints
) -> dict[str, dict[str, Any]]:
    """The scores on each corpus of the run, by name."""
    units = [unit for unit in units if unit.corpus in run.train]
    inputs = [run, fingerprint(units)]
    results: dict[str, list[Outcome]] = {corpus: [] for corpus in run.train}
    chosen = []
    for fold in range(FOLDS):
        name = "-".join(
            (run.protocol, *run.train, run.learner, run.features, str(fold))
        )
        found = steps.run(name, inputs, partial(run_fold, run, units, fold))
        chosen.append(found["params"])
        held_out = [unit for unit in units if unit.folds[run.protocol] == fold]
        for unit, opp in zip(held_out, found["opp"], strict=True):
            label, scores = LABELS[opp > 0.5], {"pro": 1 - opp, "opp": opp}
            outcome = Outcome(fold, unit.doc, unit.position, unit.label, label, scores)
            results[unit.corpus].append(outcome)
    return {
        run.name(test): summarize(outcomes) | _details(outcomes) | {"params": chosen}
        for test, outcomes in results.items()
    }


def _details(outcomes: Sequence[Outcome]) -> dict[str, list[float]]:
    """The paper's other metrics, each as [mean, deviation] over the folds."""
    columns: dict[str, list[float]] = {}
    for fold in range(FOLDS):
        gold, found = zip(*((o.gold, o.predicted) for o in outcomes if o.fold == fold))
        values = {"accuracy": accuracy_score(gold, found)}
        scores = precision_recall_fscore_support(
            gold, found, labels=LABELS, zero_division=0
        )
        for metric, (pro, opp) in zip(("precision", "recall", "f"), scores):
            values |= {f"pro_{metric}": pro, f"opp_{metric}": opp}
            if metric != "f":
                values[metric] = (pro + opp) / 2
        for metric, value in values.items():
            columns.setdefault(metric, []).append(float(value))
    return {k: [round(fmean(v), 4), round(pstdev(v), 4)] for k, v in columns.items()}


def corpus_counts(corpus: str, docs: Sequence[Doc], folder: Path) -> dict[str, Any]:
    """Table 1, and the edges as the files have them."""
    edges: Counter[str] = Counter()
    for file in ARCHIVES[corpus]:
        with ZipFile(folder / file) as archive:
            for name in archive.namelist():
                if name.endswith(".xml"):
                    root = parse_xml(archive.read(name), name, "arggraph", None)
                    # An edge from a joint only passes on those of its EDUs.
                    joints = {joint.get("id") for joint in root.iter("joint")}
                    found = (e for e in root.iter("edge") if e.get("src") not in joints)
                    edges.update(edge.attrib["type"] for edge in found)
    labels = Counter(span.label_ for doc in docs for span in doc.spans[ADUS])
    return {"texts": len(docs), "units": dict(labels), "edges": dict(edges)}


def reproduce(
    runs: Sequence[Run], folder: Path = corpora.CORPORA, saved: Path = CHECKPOINTS
) -> dict[str, Any]:
    nlp = spacy.blank("ru")
    loaders: dict[str, Any] = {
        "argmicro": corpora.argmicro,
        "persessays": corpora.persessays,
    }
    counts, units = {}, []
    for corpus in sorted({corpus for run in runs for corpus in run.train}):
        docs = loaders[corpus](nlp, folder=folder)
        counts[corpus] = corpus_counts(corpus, docs, folder)
        units += target_units(corpus, docs)
    steps = Checkpoints(len(runs) * FOLDS, saved)
    scores: dict[str, Any] = {}
    for run in runs:
        scores |= cross_validate(run, units, steps)
    return {"corpora": counts, "runs": scores}


def main(learner: str | None = None) -> None:
    """With --learner, the other learners keep the figures that they have."""
    metrics = reproduce([run for run in plan() if learner in (None, run.learner)])
    if learner:
        before: Any = srsly.read_json(METRICS / "reproduce_fishcheva.json")
        metrics["runs"] = before["runs"] | metrics["runs"]
    write_metrics("reproduce_fishcheva", metrics)


if __name__ == "__main__":
    typer.run(main)
