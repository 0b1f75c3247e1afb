"""Sides on topics."""

import sys

import pytest
import spacy
from llm.samples import write_rows
from llm.stub import completion

TOPICS = {"parks": "парк", "trams": "трамвай"}
TEXT = "Наши парки должны работать ночью. Конечно, такой парк дорог. Погода ясная."


@pytest.fixture(autouse=True)
def no_pretrained_models(monkeypatch):
    spacy.blank("xx")  # the first pipeline imports every plugin, spacy-transformers too
    monkeypatch.setitem(sys.modules, "transformers", None)


def sides(item):
    return [stance["label"] for stance in item._.topic_stance.values()]


def test_a_text_and_its_units_get_their_sides(load, stub):
    doc = load(topics=TOPICS)(TEXT)
    assert sides(doc) == ["for", "unrelated"]
    assert doc._.topic_stance["parks"]["scores"]["for"] == pytest.approx(1)
    units = [sides(unit) for unit in doc.spans["adus"]]
    assert units == [[side, "unrelated"] for side in ("for", "against", "unrelated")]
    asked = sorted(r.data["topic"] for r in stub.requests if "topic" in r.data)
    assert asked == ["парк", "парк", "трамвай"]


def test_a_side_that_is_only_quoted_is_not_the_authors(load):
    doc = load(topics=TOPICS)("Мэр сказал: «Наши парки должны работать ночью».")
    assert (sides(doc)[0], sides(doc.spans["adus"][-1])[0]) == ("neutral", "for")


def test_a_long_text_is_read_in_windows(load, stub):
    text = " ".join(f"Погода ясная в день {i}." for i in range(200))
    doc = load(topics={"parks": "парк"}, window=3000)(f"{text} Конечно, парк дорог.")
    assert sides(doc) == sides(doc.spans["adus"][-1]) == ["against"]
    assert sides(doc.spans["adus"][0]) == ["unrelated"]


def test_the_topics_are_saved_with_the_pipeline(load, tmp_path):
    load("zh", topics={"parks": "公园"}).to_disk(tmp_path / "saved")
    assert sides(spacy.load(tmp_path / "saved")("公园应该夜间开放。")) == ["for"]


def test_documents_share_no_request_and_fail_alone(run, stub):
    stub.fault = lambda r: "topic" in r.data and r.holds("второй") and completion("{}")
    rows = ["Вот первый парк.", "Вот второй парк.", "Вот третий дом."]
    result = run(write_rows(rows), "--topic", "parks=парк", "--format", "jsonl")
    found = [record["topics"]["parks"]["label"] for record in result.records]
    assert found == ["for", "unrelated"] and "(id d1)" in result.stderr
    assert [len(request.data["units"]) for request in stub.requests] == [1] * 6


@pytest.mark.parametrize("name", ["out.html", "out.xlsx", "out.csv", "out.txt"])
def test_every_output_takes_the_results(run, tmp_path, name):
    rows = [TEXT, "公园应该夜间开放。诚然这很贵。"]
    assert run(write_rows(rows), "--topic", "парк", "-o", name).status == 0
    assert (tmp_path / name).stat().st_size
