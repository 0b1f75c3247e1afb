"""`spacy-argmine adapt`."""

import re
import shutil
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from adapt.samples import (
    OWN,
    SWAPPED,
    UNSEEN,
    corpus,
    labels_of,
    record_of,
    write_corpus,
)

import spacy_argmine
from spacy_argmine.record import to_record


@pytest.fixture
def adapt(command):
    def adapt(*arguments):
        result = command("adapt", *arguments)
        assert result.status == 0, result.stderr
        return result.stdout.decode(), result.stderr

    return adapt


@pytest.fixture(scope="module")
def bundled():
    return spacy_argmine.load("ru")


def predictions(nlp, count=6):
    texts = (" ".join(text for text, _ in units) for units in corpus(OWN, count))
    model = f"ru_{nlp.meta['name']}-{nlp.meta['version']}"
    return [
        to_record(nlp(text), id=str(i), model=model) for i, text in enumerate(texts)
    ]


def test_corrections_are_learned_without_scikit_learn(adapt, bundled, monkeypatch):
    for name in "sklearn", "sklearn.linear_model":
        monkeypatch.setitem(sys.modules, name, None)
    out, _ = adapt(write_corpus("in.jsonl", SWAPPED), "-o", "My model")
    assert "On 12 held-out documents" in out
    row = re.search(
        r"adu_stance_classifier +macro-F1 +(\S+) \(.*?\) +(\S+) .* better", out
    )
    assert float(row[1]) < 0.6 < 0.9 < float(row[2])
    assert "The result" not in out
    nlp = spacy.load("My model")
    assert labels_of(nlp) == SWAPPED != labels_of(bundled)
    assert len(nlp(UNSEEN)._.arg_relations) == 2
    assert nlp.meta["name"] == "adapted_my_model"
    for key in "license", "sources", "requirements":
        assert nlp.meta.get(key) == bundled.meta.get(key, nlp.meta.get(key))


def test_own_labels_reach_the_report_and_can_be_adapted_again(adapt, command):
    _, err = adapt(write_corpus("in.jsonl", OWN, 6), "-o", "first")
    assert "argument_linker is left out" in err
    Path("text.txt").write_text(UNSEEN, "utf-8")
    (record,) = command(
        "analyze", "text.txt", "--model", "first", "--format", "jsonl"
    ).records
    assert tuple(unit["label"] for unit in record["adus"]) == OWN
    assert record["model"].startswith("ru_adapted_first-")
    assert (
        command("analyze", "text.txt", "--model", "first", "-o", "r.html").status == 0
    )
    assert "caveat" in Path("r.html").read_text("utf-8")

    renamed = (*OWN[:3], "cost")
    write_corpus("more.jsonl", renamed)
    _, err = adapt("more.jsonl", "--model", "first", "-o", "first")
    assert labels_of(spacy.load("first")) == renamed
    out, err = adapt("more.jsonl", "--model", "first", "-o", "second")
    assert "has learned already, left out: 12" in err and "no better" in out
    assert labels_of(spacy.load("second")) == renamed


def test_the_models_own_labels_give_no_gain(adapt, bundled):
    srsly.write_jsonl("in.jsonl", predictions(bundled))
    out, _ = adapt("in.jsonl", "-o", "out")
    assert "The result is no better than its base" in out
    assert "gain: adu_segmenter, adu_stance_classifier, argument_linker" in out
    assert labels_of(spacy.load("out")) == labels_of(bundled)


def test_which_predictions_count_as_checked(adapt, bundled):
    records = predictions(bundled)
    srsly.write_jsonl("results.jsonl", records)
    first = records[0]["adus"][0]
    first["label"] = "opp" if first["label"] != "opp" else "pro"
    srsly.write_jsonl("checked.jsonl", records[:2])
    out, err = adapt("results.jsonl", "checked.jsonl", "-o", "out")
    assert "Documents: 2\n" in err and "nobody corrected, left out: 4" in err
    assert "--changed-only): 1" in err and "Not measured" in out
    Path("both").mkdir()
    for name in "results.jsonl", "checked.jsonl":
        shutil.copy(name, "both")
    assert "Documents: 2\n" in adapt("both", "-o", "out")[1]
    _, err = adapt("checked.jsonl", "-o", "out", "--changed-only")
    assert "Documents: 1\n" in err


@pytest.mark.parametrize("first, made", [("mcl", "neut"), ("neut", "context")])
def test_unmarked_sentences(adapt, first, made):
    record = record_of(corpus((first, "mcl", "pro", "opp"))[0], 1)
    del record["adus"][2]
    srsly.write_jsonl("in.jsonl", [record])
    assert f"Unmarked units, made {made}: 1" in adapt("in.jsonl", "-o", "out")[1]


def test_only_its_own_result_is_replaced(adapt, command):
    write_corpus("in.jsonl", SWAPPED, 1)
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    for folder, cause in ("out", "--overwrite"), ("in.jsonl/x", "is a file"):
        result = command("adapt", "in.jsonl", "-o", folder)
        assert result.status == 1 and cause in result.stderr
    assert [path.name for path in Path("out").iterdir()] == ["notes.txt"]
    adapt("in.jsonl", "-o", "out", "--overwrite")
    assert Path("out/argument_linker").exists()
    adapt(write_corpus("own.jsonl", OWN, 1), "-o", "out")
    assert not Path("out/argument_linker").exists()
    assert Path("out/notes.txt").read_text() == "mine"
    assert set(labels_of(spacy.load("out"))) <= set(OWN)


CHINESE = record_of([("我们应该修桥。", "mcl")], "zh", lang="zh")
RUSSIAN = record_of([("Мост нужен.", "mcl")], "ru")


@pytest.mark.parametrize(
    "records, options, cause",
    [
        ([CHINESE, RUSSIAN], [], "1 in zh, 1 in ru. Choose one with --lang"),
        ([CHINESE], ["--lang", "ru"], "No document is in 'ru'"),
        ([RUSSIAN], ["--model", "x", "--optimize", "accuracy"], "not both"),
        ([RUSSIAN], ["--model", "missing"], "missing"),
        ([record_of([("Мост нужен.", "thesis")], 1)], [], "--unmarked neut"),
        ([record_of([("Мост нужен.", "por")], 1)], [], "Is 'pro' meant"),
        ([RUSSIAN | {"adus": []}], [], "No document has a label"),
    ],
)
def test_refusals(command, records, options, cause):
    srsly.write_jsonl("in.jsonl", records)
    result = command("adapt", "in.jsonl", "-o", "out", *options)
    assert result.status == 1 and cause in result.stderr
    assert not Path("out").exists()
