from pathlib import Path

import pytest
import spacy
import srsly
from papers.samples import NO, YES, stance_docs

from scripts.evaluate.protocols import Fold
from scripts.reproduce import baselines
from scripts.reproduce import chow as reproduce_chow
from scripts.reproduce import fishcheva as reproduce_fishcheva
from scripts.reproduce import page as reproduce_page
from scripts.reproduce.checkpoints import Checkpoints
from spacy_argmine.formats.graph import Graph, Node
from spacy_argmine.formats.spacy_doc import to_doc

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(ROOT)


def metrics(name):
    return srsly.read_json(ROOT / "metrics" / f"{name}.json")


def test_the_page_shows_the_metrics():
    page = reproduce_page.PAGE.read_text(encoding="utf-8")
    assert reproduce_page.fill(page) == page
    assert reproduce_page.fill(page.replace("| ours |", "| edited |")) == page


@pytest.mark.parametrize("corpus,paper", [("argmicro", 0.792), ("persessays", 0.631)])
@pytest.mark.parametrize("protocol", reproduce_fishcheva.PROTOCOLS)
def test_the_recorded_xgboost_is_close_to_the_papers(protocol, corpus, paper):
    runs = metrics("reproduce_fishcheva")["runs"]
    assert runs[f"{protocol}/{corpus}/{corpus}/xgboost/all"]["macro_f"] >= paper - 0.02


@pytest.mark.parametrize(
    "baseline,default",
    [
        ("textcat_bow", "zh_editorials"),
        ("textcat_bow_all_texts", "zh_editorials"),
        ("textcat_ensemble", "zh_editorials"),
        ("spancat", "ru_argmicro"),
    ],
)
def test_the_recorded_defaults_beat_spacy_on_the_same_units(baseline, default):
    theirs, ours = metrics(f"baseline_{baseline}"), metrics(default)
    for key in "units", "majority_baseline":
        assert ours[key] == theirs[key]
    assert ours["macro_f"] > theirs["macro_f"] > theirs["majority_baseline"]


def test_steps_resume_and_run_again_when_their_inputs_change(tmp_path, capsys):
    assert Checkpoints(1, tmp_path).run("step", {"n": 1}, lambda: [1]) == [1]
    assert Checkpoints(1, tmp_path).run("step", {"n": 1}, lambda: [2]) == [1]
    with pytest.raises(ZeroDivisionError):
        Checkpoints(1, tmp_path).run("step", {"n": 2}, lambda: 1 / 0)
    assert Checkpoints(1, tmp_path).run("step", {"n": 2}, lambda: [3]) == [3]
    assert "[1/1] step: saved earlier" in capsys.readouterr().err


def test_chow_tables_2_and_4(corpora_dir):
    assert tuple(reproduce_chow.table_2(corpora_dir).values()) == reproduce_page.CHOW_2
    table = reproduce_chow.table_4(corpora_dir)
    assert table == metrics("reproduce_chow")["table_4"]
    scores = [row["score"] for row in table.values()]
    assert scores == pytest.approx(reproduce_page.CHOW_4, rel=0.05)


def test_a_slice_of_fishchevas_table_2(corpora_dir, tmp_path):
    grid = {"n_estimators": [150], "max_depth": [2]}
    run = reproduce_fishcheva.Run("documents", ("argmicro",), grid=grid)
    found = reproduce_fishcheva.reproduce([run], corpora_dir, tmp_path)
    recorded = metrics("reproduce_fishcheva")["corpora"]["argmicro"]
    assert found["corpora"] == {"argmicro": recorded}
    scores = found["runs"][run.name("argmicro")]
    assert scores["units"] == 982 + 253
    assert 0.792 - 0.02 <= scores["macro_f"] < 0.9


def test_the_textcat_baseline_learns():
    nlp = spacy.blank("zh")
    docs = [
        to_doc(Graph(str(i), text, [Node(0, 4, label)], key="arg_paragraphs"), nlp)
        for i, (text, label) in enumerate([("必须改革", YES), ("昨天开会", NO)] * 10)
    ]
    baseline = baselines.BASELINES["textcat_bow"]._replace(epochs=2)
    found = baselines.run_fold(baseline, Fold(docs[2:], docs[:2]), 0)
    assert [row[3:5] for row in found["outcomes"]] == [[YES, YES], [NO, NO]]


def test_the_spancat_baseline_learns():
    docs = stance_docs(spacy.blank("ru"), ("pro", "opp"))
    for i, doc in enumerate(docs):
        doc.spans["adus"].attrs["doc_id"] = str(i)
    baseline = baselines.BASELINES["spancat"]._replace(epochs=3, batch_size=4)
    found = baselines.run_fold(baseline, Fold(docs[2:], docs[:2]), 0)
    assert [row[4] for row in found["outcomes"]] == [
        unit.label_ for doc in docs[:2] for unit in doc.spans["adus"]
    ]
