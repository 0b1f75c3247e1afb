"""Users' own label sets, from their files to the report."""

from pathlib import Path

import pytest
from corrections.samples import (
    TOOLS,
    bridge,
    corrected_in,
    labels_of,
    save,
    scores,
)
from formats.graphs import analysed, editorial, triples, units
from openpyxl import load_workbook

from spacy_argmine.training.results import read_records

LABELS = ["neut", "thesis", "main_idea", "evidence", "conclusion"]


def essay():
    record = bridge(topics=False)
    for unit, label in zip(record["adus"], LABELS):
        unit |= {"label": label, "scores": scores(label, LABELS, 0.6)}
    return record


def table(*labels):
    rows = "".join(f"1,Фраза номер {i}.,{label}\n" for i, label in enumerate(labels))
    return {"a.csv": f"doc_id,text,label\n{rows}"}


@pytest.mark.parametrize("lang", ["ru", "zh"])
def test_convert_takes_them_and_says_so(convert, lang):
    files = table("thesis", "main_idea", "Main idea", "Evidence ", "evidence", "вывод")
    [doc], account = convert(files, "csv", "--label-map=вывод=conclusion", lang=lang)
    assert [span._.stance for span in doc.spans["adus"]] == [
        *("thesis", "main_idea", "main_idea", "Evidence", "Evidence", "conclusion")
    ]
    assert "your own labels: main_idea, Evidence, thesis, conclusion." in account


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        *(("op", "opp"), ("por", "pro"), ("mlc", "mcl"), ("netu", "neut")),
        *(("рrо", "pro"), ("щзз", "opp"), ("neutral", "neut")),
        ("argumentativ", "argumentative"),
    ],
)
def test_a_slip_in_our_labels_is_caught(convert, refusal, slip, meant):
    files = table("mcl", slip)
    assert f"row 3: unknown label {slip!r}" in refusal(files, "csv")
    assert f"Is {meant!r} meant?" in refusal(files, "csv")
    [doc], _ = convert(files, "csv", f"--label-map={slip}={slip}")
    assert units(doc)[1][1] == slip


def test_what_only_resembles_ours_and_what_is_no_label(convert, refusal):
    assert "unknown label" in refusal(table("pro", "Целое предложение " * 5), "csv")
    assert "unknown label 'sup'" in refusal(table("pro", "sup"), "csv")
    [doc], _ = convert(table("positive", "neutral", "problem"), "csv")
    assert units(doc)[1][1] == "neutral"


@pytest.mark.parametrize("tool", TOOLS)
def test_predictions_are_relabelled_in_a_tool(report, tool):
    found = report(corrected_in(tool, [bridge()], enumerate(LABELS)))
    [record] = found.records
    assert labels_of(record) == LABELS
    assert record["argumentativeness"] == bridge()["argumentativeness"]
    assert triples(record["relations"]) == triples(bridge()["relations"])
    assert "own labels: thesis, main_idea, evidence, conclusion." in found.stderr


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", *TOOLS])
def test_they_come_back_with_their_scores(format):
    [record] = read_records([save([essay()], format, TOOLS.get(format, f"r.{format}"))])
    assert (record["adus"], record["meta"]) == (essay()["adus"], essay()["meta"])


def test_a_label_that_a_model_gave_is_no_slip():
    record = essay()
    record["adus"][2] |= {"label": "pros", "scores": {"pros": 0.9, "cons": 0.1}}
    assert list(read_records([save([record], "jsonl", "r.jsonl")])) == [record]


def test_they_reach_every_output(command):
    save([essay()], "jsonl", "r.jsonl")
    for format in "table", "html", "csv":
        assert b"conclusion" in command("report", "r.jsonl", "--format", format).stdout
    for format, name in ("dot", "bridge.dot"), ("brat", "bridge.ann"):
        command("report", "r.jsonl", "--format", format, "-o", format)
        assert b"conclusion" in Path(format, name).read_bytes()
    assert labels_of(next(read_records([Path("brat")]))) == LABELS
    command("report", "r.jsonl", "-o", "r.xlsx")
    row = dict(zip(*load_workbook("r.xlsx")["documents"].values))
    assert (row["label_thesis"], row["key_text"]) == (1, "Мост надо строить.")
    command("report", "r.jsonl", "--format", "labelstudio", "-o", "t.json")
    config = Path("t.config.xml").read_text("utf-8")
    assert '"main_idea"' in config and '"mcl"' not in config


def test_the_terminal_explains_only_the_labels_that_it_shows(command):
    own = command("report", save([essay()], "jsonl", "own.jsonl")).stdout.decode()
    assert "\nneut: no argument\n" in own and "mcl" not in own and "opp:" not in own
    ours = command("report", save([bridge()], "jsonl", "ours.jsonl")).stdout.decode()
    assert "\nmcl: the thesis; pro: for the thesis; opp: against the thesis;" in ours


def test_the_stance_of_a_span_shows_and_sets_them():
    doc = analysed(editorial())
    unit = doc.spans["adus"][2]
    unit._.stance = "evidence"
    assert [span._.stance for span in doc.spans["adus"]][1:3] == ["mcl", "evidence"]
    assert unit._.stance_scores is None and len(doc._.arg_relations) == 4
    assert doc.spans["discourse_markers"][0]._.stance is None
    with pytest.raises(ValueError, match="Is 'opp' meant"):
        unit._.stance = "op"
