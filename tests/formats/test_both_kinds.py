"""Every output of a record that holds paragraphs and ADUs together."""

import csv
import io
import json

import pytest
from formats.graphs import ESSAY, analysed, editorial, triples, units
from openpyxl import load_workbook

from spacy_argmine import render, to_networkx, to_records
from spacy_argmine.formats.exports import EXPORTS, export
from spacy_argmine.record import to_record
from spacy_argmine.runner.writers import WRITERS, write_file

RECORD = editorial()
THESIS = "我们应该多建桥。"
LINKS = triples(RECORD["relations"])
RUSSIAN = ESSAY | {"lang": "ru", "meta": {}, "argumentativeness": 0.5}


def expected(key):
    return [(RECORD["text"][u["start"] : u["end"]], u["label"]) for u in RECORD[key]]


def written(format, units=None, record=RECORD):
    write_file([record], format, file := io.BytesIO(), units)
    return file.getvalue()


def sheet(data, name):
    header, *rows = load_workbook(io.BytesIO(data))[name].values
    return [dict(zip(header, row)) for row in rows]


def test_the_record_of_a_doc():
    assert to_record(analysed(RECORD), id="桥") == RECORD


@pytest.mark.parametrize("units", [None, "paragraphs", "adus"])
def test_rows_are_of_one_kind(units):
    text = written("csv", units).decode("utf-8-sig")
    for rows in (
        to_records(analysed(RECORD), units=units),
        list(csv.DictReader(io.StringIO(text))),
        sheet(written("xlsx", units), "units"),
    ):
        assert [(r["text"], r["label"]) for r in rows] == expected(
            units or "paragraphs"
        )
        linked = [row for row in rows if row["relation"]]
        links = [(int(r["unit"]), r["relation"], int(r["target"])) for r in linked]
        assert links == (LINKS if units == "adus" else [])
    [row] = sheet(written("xlsx", units), "documents")
    assert (row["key_text"], row["units"]) == (THESIS, len(rows))
    assert (row["pro"], row["argumentative"]) == (3, 2)


def test_with_no_thesis_the_key_text_is_the_top_paragraph():
    record = RECORD | {"adus": [], "relations": []}
    [row] = sheet(written("xlsx", record=record), "documents")
    assert row["key_text"] == expected("paragraphs")[1][0]


def test_the_terminal_shows_the_argument_under_the_paragraphs(monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    assert written("table").decode().splitlines()[4:9] == [
        "  3  argumentative      0.70   例如昨天等了一小时。虽然建桥很贵，但是省里出钱。",
        "  The argument, numbered among the units:",
        "  #  label  score  relation  text",
        f"  2  mcl    0.62             {THESIS}",
        "  3  pro    0.62   sup 2     因为渡船太慢。",
    ]
    assert b"mcl" not in written("table", "paragraphs")
    assert b"1  neut" in written("table", "adus")


@pytest.mark.parametrize("format", [f for f, writer in WRITERS.items() if writer.rows])
def test_units_that_a_record_lacks_are_an_error(format):
    with pytest.raises(ValueError, match="no paragraphs.*only adus"):
        written(format, "paragraphs", RUSSIAN)


@pytest.mark.parametrize("function", [to_records, to_networkx])
def test_units_that_a_doc_lacks_are_an_error(function):
    doc = analysed(RECORD)
    with pytest.raises(ValueError, match="'adus' or 'paragraphs', not 'adu'"):
        function(doc, units="adu")
    del doc.spans["adus"]
    with pytest.raises(ValueError, match="no adus.*only paragraphs"):
        function(doc, units="adus")


def test_graphs_are_of_the_adus():
    doc = analysed(RECORD)
    edges = to_networkx(doc).edges(data="type")
    assert sorted((source, type_, target) for source, target, type_ in edges) == LINKS
    flat = to_networkx(doc, units="paragraphs")
    assert (len(flat), flat.size()) == (3, 0)
    assert "gives an example for 3" in render(doc)
    assert all(THESIS in "".join(export(RECORD, name).values()) for name in EXPORTS)
    assert "u3 -> u2" in export(RECORD, "dot")[".dot"]
    nodes = json.loads(export(RECORD, "xaif")[".json"])["AIF"]["nodes"]
    assert sorted(node["type"] for node in nodes) == ["CA"] * 2 + ["I"] * 5 + ["RA"] * 2


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "brat", "arggraph"])
def test_convert_reads_chinese_arguments_back(convert, format):
    if format in EXPORTS:
        files = {f"a{end}": text for end, text in export(RECORD, format).items()}
    else:
        files = {f"a.{format}": written(format, "adus")}
    [doc], _ = convert(files, format.replace("xlsx", "csv"), lang="zh")
    assert (units(doc), triples(doc._.arg_relations)) == (expected("adus"), LINKS)
    if format == "jsonl":
        assert units(doc, "arg_paragraphs") == expected("paragraphs")
        assert "relations" not in doc.spans["arg_paragraphs"].attrs


def test_paragraphs_can_be_exported(convert):
    files = export(RECORD, "brat", "paragraphs")
    [doc], _ = convert({f"a{end}": t for end, t in files.items()}, "brat", lang="zh")
    assert units(doc, "arg_paragraphs") == expected("paragraphs")


def test_a_chinese_example_phrase_gives_exa(convert):
    files = export(RECORD, "brat")
    ann = (
        files[".ann"].replace("\texa ", "\tsupports ").replace("\tsup ", "\tsupports ")
    )
    [doc], _ = convert({"a.txt": files[".txt"], "a.ann": ann}, "brat", lang="zh")
    assert triples(doc._.arg_relations) == LINKS
