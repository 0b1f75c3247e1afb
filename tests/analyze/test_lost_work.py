"""Nothing that a user would miss is replaced, unless with --overwrite."""

import gc
import os
import sys
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from readers.samples import RU, ZH, archive, write, write_jsonl
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_argmine.formats.exports import EXPORTS
from spacy_argmine.runner import local, worker

NAMES = ["out.jsonl", "out.csv", "out.xlsx", "out.html", "out.txt"]
CONVERT = ("convert", "out.jsonl", "--from", "jsonl", "--lang", "ru", "-o", "t.spacy")


@pytest.fixture(autouse=True)
def articles(in_tmp_path):
    write(Path("in/a.txt"), RU)
    write(Path("in/b.txt"), f"{RU}\nЯ против.")


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def refused(command):
    """Checks that a command changes nothing until it gets --overwrite."""

    def check(*args, cause, early=True):
        before = files()
        with pytest.MonkeyPatch.context() as patch:
            if early:
                patch.setattr(local, "batches", None)
                patch.setattr(worker, "prepare", None)
            result = command(*args)
        assert result.status == 1 and result.stderr.count("\n") == 1
        assert cause in result.stderr and "--overwrite" in result.stderr
        assert files() == before
        assert command(*args, "--overwrite").status == 0
        assert files() != before
        assert command(*args).status == 0

    return check


@pytest.mark.parametrize("name", NAMES)
def test_a_file_of_the_users_is_kept(refused, name):
    write(Path(name), "Мои заметки")
    refused("analyze", "in", "-o", name, cause=f"{name} is not a result")


def test_a_forgotten_output_name(refused):
    refused("analyze", "-o", "in/a.txt", "in/b.txt", cause="in/a.txt is not a result")


def test_resuming_keeps_a_file_of_the_users(analyze):
    for name in "out.jsonl", "out.jsonl.partial":
        mine = write(Path(name), '{"text": "one line with no end"}')
        before = files()
        assert analyze("in", "-o", "out.jsonl", "--resume").status == 1
        assert files() == before
        mine.unlink()


@pytest.mark.parametrize(
    "output",
    [
        *(["-o", f"in/{name}"] for name in NAMES),
        *(["-o", "in/out", "--format", name] for name in EXPORTS if name != "brat"),
    ],
    ids=lambda output: output[-1],
)
def test_an_ordinary_rerun_works(analyze, output):
    assert analyze("in", *output).status == 0
    write(Path("in/a.txt"), f"Я считаю, что сквер нужно сохранить.\n{RU}")
    before = files()
    result = analyze("in", *output)
    assert result.status == 0 and "2 documents analysed" in result.stderr
    assert files() != before and files().keys() == before.keys()


def test_an_empty_file_and_a_device_may_be_written(analyze):
    assert analyze("in", "-o", write(Path("out.csv"), "")).status == 0
    assert analyze("in", "-o", os.devnull, "--format", "jsonl").status == 0


def test_a_workbook_that_was_saved_since(analyze, refused):
    analyze("in", "-o", "out.xlsx")
    book = load_workbook("out.xlsx")
    book["units"]["F2"] = "opp"
    book.save("out.xlsx")
    refused("analyze", "in", "-o", "out.xlsx", cause="saved by another program")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_an_unfinished_run(analyze, refused, name):
    write(Path(f"{name}.partial"), analyze("in/a.txt", "--format", name[4:]).stdout)
    way = "Go on with --resume" if name == "out.jsonl" else "Move it away"
    refused("analyze", "in", "-o", name, cause=way)


@pytest.mark.parametrize("corrected", ["T1\topp 0 7\tТрамвай\n", ""])
def test_corrections_in_brat(analyze, refused, corrected):
    brat = ("--format", "brat", "-o", "ann")
    analyze("in/b.txt", *brat)
    write(Path("ann/b.ann"), corrected)
    assert analyze(write(Path("c.txt"), ZH), *brat).status == 0
    refused("analyze", "in", *brat, cause="b.ann differs", early=False)
    assert "is a brat file" in analyze("-o", "ann/a.txt", "ann/b.txt").stderr


def test_a_file_of_the_users_named_as_a_tables_last_row(analyze):
    table = write_jsonl(Path("in.jsonl"), [{"id": id_, "text": RU} for id_ in "aba"])
    write(Path("out/a-2.json"), "{}")
    result = analyze(table, "--format", "xaif", "-o", "out")
    # The note on repeated ids would come with the analysis.
    assert "a-2.json is not" in result.stderr and "repeated" not in result.stderr


def test_corrections_made_during_the_run(analyze, monkeypatch):
    analyze("in", "--format", "brat", "-o", "ann")

    def meanwhile(items):
        write(Path("ann/b.ann"), "")
        return worker.batches(items)

    monkeypatch.setattr(local, "batches", meanwhile)
    assert "b.ann differs" in analyze("in", "--format", "brat", "-o", "ann").stderr
    assert Path("ann/b.ann").read_bytes() == b""


def test_a_file_of_the_users_among_graphs(refused):
    write(Path("out/b.json"), "{}")
    args = ("analyze", "in", "--format", "xaif", "-o", "out")
    refused(*args, cause="b.json is not a result")


def test_convert_and_config(analyze, command, refused):
    analyze("in", "-o", "out.jsonl")
    write(Path("t.spacy"), "mine")
    refused(*CONVERT, cause="t.spacy is not a result")
    docs = list(DocBin().from_disk("t.spacy").get_docs(Vocab()))
    DocBin(docs=docs[:1]).to_disk("t.spacy")
    refused(*CONVERT, cause="t.spacy is not a result")
    write(Path("my.cfg"), "[nlp]")
    refused("config", "ru_stance", "-o", "my.cfg", cause="holds another text")


@pytest.mark.parametrize(
    "output", [["out.jsonl", "--resume"], ["out.csv"], ["ann", "--format", "brat"]]
)
def test_two_runs_on_one_output(analyze, monkeypatch, output):
    second = []

    def meanwhile(items):
        monkeypatch.setattr(local, "batches", worker.batches)
        second.append(analyze("in", "-o", *output, "--overwrite"))
        return worker.batches(items)

    monkeypatch.setattr(local, "batches", meanwhile)
    assert analyze("in", "-o", *output).status == 0
    assert second[0].status == 1 and second[0].stderr.count("\n") == 1
    assert f"Another run is writing {output[0]}" in second[0].stderr
    assert not [path for path in files() if path.name.startswith(".")]


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("missing", [1, 5_000, 12_000])
def test_a_disk_that_fills_while_a_workbook_is_put_together(analyze, missing):
    path = write_jsonl(Path("in.jsonl"), [{"text": "Да.", "n": "&" * 300}] * 12)
    analyze(path, "-o", "out.xlsx")
    with ZipFile("out.xlsx") as book:
        room = max(part.file_size for part in book.infolist()) - missing
    before = files()
    with room_for(room):
        result = analyze(path, "-o", "out.xlsx")
    gc.collect()
    assert result.status == 1 and "Can't write out.xlsx" in result.stderr
    assert files() == before


@contextmanager
def room_for(size):
    """A write past this size fails, as on a full disk."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("room", [300, 4000])
@pytest.mark.parametrize("output", [*NAMES, "ann"])
def test_a_full_disk(analyze, monkeypatch, output, room):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    args = ["-o", output, *(["--format", "brat"] if output == "ann" else [])]
    analyze("in", *args)
    path = write_jsonl(Path("in.jsonl"), [*archive(6), {"text": RU * 6}])
    before = files()
    with room_for(room):
        result = analyze(path, *args)
    assert result.status == 1
    assert result.stderr.endswith(f"Error: Can't write {output}: File too large.\n")
    after = files()
    if output == "out.jsonl":
        assert after.pop(Path("out.jsonl.partial")) and "--resume" in result.stderr
        assert analyze(path, *args, "--resume").status == 0
        assert Path(output).read_bytes() == analyze(path, "--format", "jsonl").stdout
    assert after == before
