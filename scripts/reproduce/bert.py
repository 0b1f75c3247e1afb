"""The BERT of Fishcheva et al. (2021), and its ensemble with their XGBoost.

The defaults are cut down to what a CPU does in minutes. The options give the
paper's whole experiment.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, NamedTuple

import spacy
import typer
from sklearn.model_selection import StratifiedKFold
from spacy.tokens import Doc
from thinc.api import Config, require_gpu

from scripts.data import corpora
from scripts.evaluate.protocols import Fold, Outcome, annotate, summarize, write_metrics
from scripts.reproduce.bert_training import load_config, train
from scripts.reproduce.checkpoints import Checkpoints, fingerprint
from scripts.reproduce.fishcheva import (
    FOLDS,
    LABELS,
    Run,
    Unit,
    _details,
    run_fold,
    target_units,
)
from spacy_argmine.annotations import ADUS
from spacy_argmine.models.neural.encoder import DEFAULT_ENCODER
from spacy_argmine.models.papers.single_units import unit_doc
from spacy_argmine.pipeline.scoring import macro_f

SAVED = Path("training/transformers")
TRAINING_SETS = ("argmicro", "persessays", "argmicro+persessays")


class Choice(NamedTuple):
    epochs: int
    rate: float
    batch: int


GRID = [
    Choice(*values)
    for values in product(
        (3, 5, 7), (1e-3, 1e-4, 5e-5, 1e-5, 1e-6, 1e-7), (4, 8, 16, 32)
    )
]


class Bert(NamedTuple):
    encoder: str
    trainable_layers: int | None

    def config(self, choice: Choice, seed: int) -> Config:
        model = "components.transformer.model"
        overrides = {
            f"{model}.name": self.encoder,
            f"{model}.trainable_layers": self.trainable_layers,
            "system.seed": seed,
            "training.max_epochs": choice.epochs,
            "training.optimizer.learn_rate": choice.rate,
            "training.batcher.size": choice.batch,
        }
        return load_config("ru_stance_bert", overrides)

    def opp_scores(self, choice: Choice, seed: int, fold: Fold) -> list[float]:
        nlp = train(self.config(choice, seed), fold.train)
        units = (eg.predicted.spans[ADUS][0] for eg in annotate(nlp, fold.test))
        return [unit._.stance_scores["opp"] for unit in units]

    def search(self, grid: Sequence[Choice], docs: Sequence[Doc]) -> Choice:
        """The best of the grid on three inner folds."""
        gold = [doc.spans[ADUS][0].label_ for doc in docs]
        splits = list(
            StratifiedKFold(3, shuffle=True, random_state=0).split(gold, gold)
        )

        def score(choice: Choice, inside: Sequence[int], out: Sequence[int]) -> float:
            fold = Fold([docs[i] for i in inside], [docs[i] for i in out])
            opp = self.opp_scores(choice, 0, fold)
            return macro_f((gold[i], LABELS[p > 0.5]) for i, p in zip(out, opp))

        return max(grid, key=lambda c: fmean(score(c, *split) for split in splits))


def _describe(docs: Sequence[Doc]) -> str:
    return fingerprint([[doc.text, doc.spans[ADUS][0].label_] for doc in docs])


def _outcomes(units: Sequence[Unit], opp: Sequence[float]) -> list[Outcome]:
    return [
        Outcome(u.folds["units"], u.doc, u.position, u.label, LABELS[p > 0.5], {})
        for u, p in zip(units, opp, strict=True)
    ]


def _mean_scores(runs: Sequence[Sequence[Outcome]]) -> dict[str, Any]:
    """Each figure, and its deviation over the folds, as the mean over the seeds."""

    def mean(values: Sequence[Any]) -> Any:
        if isinstance(values[0], list):
            return [mean(column) for column in zip(*values)]
        return round(fmean(values), 4)

    scores = [summarize(run) | _details(run) for run in runs]
    return {key: mean([found[key] for found in scores]) for key in scores[0]}


def compare(berts: Sequence[list[Outcome]], trees: list[Outcome]) -> dict[str, Any]:
    """Tables 2 to 5 for one test corpus. Table 4 counts the first seed's answers."""
    either = [
        [b if b.predicted == "opp" else t for b, t in zip(bert, trees, strict=True)]
        for bert in berts
    ]
    counts = Counter(
        (t.gold, t.predicted == t.gold, b.predicted == b.gold)
        for t, b in zip(trees, berts[0])
    )
    cases = list(product((True, False), repeat=2))
    return {
        "bert": _mean_scores(berts),
        "xgboost": _mean_scores([trees]),
        "ensemble": _mean_scores(either),
        "agreement": {k: [counts[k, a, b] for a, b in cases] for k in LABELS},
    }


def _single_units(names: Sequence[str]) -> tuple[list[Unit], list[Doc]]:
    nlp, units, singles = spacy.blank("ru"), [], []
    for name in names:
        docs = getattr(corpora, name)(nlp)
        units += target_units(name, docs)
        spans = (span for doc in docs for span in doc.spans[ADUS])
        singles += [unit_doc(span, ADUS) for span in spans if span.label_ in LABELS]
    return units, singles


def cross_validate(
    training_set: str, bert: Bert, grid: Sequence[Choice], seeds: int
) -> dict[str, Any]:
    """The scores on each corpus of the training set, by "train/test"."""
    names = tuple(training_set.split("+"))
    units, docs = _single_units(names)
    steps = Checkpoints(FOLDS * (seeds + 1 + (len(grid) > 1)), SAVED)
    trees: list[Outcome] = []
    berts: list[list[Outcome]] = [[] for _ in range(seeds)]
    for number in range(FOLDS):
        out = [unit.folds["units"] == number for unit in units]
        held_out = [unit for unit, is_out in zip(units, out) if is_out]
        fold = Fold(*([d for d, o in zip(docs, out) if o == side] for side in (0, 1)))
        name, data = f"paper-{training_set}-{number}", list(map(_describe, fold))
        boost = partial(run_fold, Run("units", names), units, number)
        trees += _outcomes(held_out, steps.run(f"{name}-xgboost", units, boost)["opp"])
        choice = grid[0]
        if len(grid) > 1:
            search = partial(bert.search, grid, fold.train)
            choice = Choice(*steps.run(f"{name}-grid", [bert, grid, data], search))
        for seed, results in enumerate(berts):
            inputs = [bert.config(choice, seed).to_str(), data]
            fit = partial(bert.opp_scores, choice, seed, fold)
            results += _outcomes(held_out, steps.run(f"{name}-{seed}", inputs, fit))

    def of(corpus: str, results: list[Outcome]) -> list[Outcome]:
        ids = {unit.doc for unit in units if unit.corpus == corpus}
        return [outcome for outcome in results if outcome.doc in ids]

    return {
        f"{training_set}/{name}": compare([of(name, b) for b in berts], of(name, trees))
        for name in names
    }


def main(
    encoder: str = DEFAULT_ENCODER,
    layers: Annotated[int, typer.Option(help="Top layers that learn; -1: all.")] = 1,
    seeds: Annotated[int, typer.Option(min=1)] = 1,
    rate: Annotated[float, typer.Option(help="Used without --grid.")] = 1e-4,
    grid: Annotated[bool, typer.Option(help="Search the paper's grid.")] = False,
    all_corpora: Annotated[bool, typer.Option(help="Not only ArgMicro.")] = False,
    gpu_id: int = -1,
) -> None:
    if gpu_id >= 0:
        require_gpu(gpu_id)
    bert = Bert(encoder, None if layers < 0 else layers)
    runs: dict[str, Any] = {}
    for name in TRAINING_SETS if all_corpora else TRAINING_SETS[:1]:
        usual = Choice(5, rate, 32 if "persessays" in name else 4)
        runs |= cross_validate(name, bert, GRID if grid else [usual], seeds)
    settings = {"seeds": seeds, "grid": grid, "rate": rate}
    write_metrics("trf_paper", bert._asdict() | settings | {"runs": runs})


if __name__ == "__main__":
    typer.run(main)
