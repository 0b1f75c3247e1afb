"""`report`, `--least-sure`, and what is never overwritten."""

import gc
import random
import weakref
from inspect import signature
from pathlib import Path

import pytest
from corrections.samples import (
    TOOLS,
    bridge,
    corrected_in,
    dump,
    labels_of,
    load,
    result,
    save,
    scores,
    submitted,
)
from corrections.test_spreadsheets import edit_csv
from formats.graphs import EXAMPLES, analysed, editorial, make_record
from spacy.tokens import DocBin
from typer.main import get_command

from spacy_argmine.cli.app import app
from spacy_argmine.collection.least_sure import least_sure
from spacy_argmine.readers.own_results import is_our_result
from spacy_argmine.runner import worker
from spacy_argmine.runner.output import FORMATS, Output

STORED = Path(__file__).parents[1] / "compat" / "v1" / "results.jsonl"


@pytest.mark.parametrize("format", ["table", "jsonl", "csv", *TOOLS])
def test_it_writes_what_analyze_does(command, format):
    command("analyze", EXAMPLES / "articles", "-o", "r.jsonl")
    direct = command("analyze", EXAMPLES / "articles", "--format", format)
    assert command("report", "r.jsonl", "--format", format).stdout == direct.stdout
    assert direct.stdout


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_comes_without_a_classifier(command, monkeypatch, format):
    monkeypatch.setattr(worker, "_pipeline", None)
    export = corrected_in("labelstudio", [bridge(), editorial()], {0: "pro"})
    for _ in range(2):  # a second run replaces the first one's result
        done = command("report", export, "--format", format, "-o", "out")
        assert done.status == 0 and done.stderr.endswith("Wrote out\n")
    assert all(map(is_our_result, list(Path().glob("out/*")) or [Path("out")]))


def test_results_of_the_first_release_come_out_unchanged(report):
    expected = [record | {"format_version": 2} for record in load(STORED)]
    assert report(STORED).records == expected


def test_labels_changed_in_jsonl_lose_their_scores_and_move_the_totals(command, report):
    record = bridge()
    mark = {"topic": "мост", "side": "for", "text": "Паром", "repeated": False}
    marks = [mark | {"start": u["start"], "end": u["end"]} for u in record["adus"][1:3]]
    record["adus"][2]["topics"]["мост"]["label"] = "neutral"
    record["adus"][4]["label"], record["topics"]["мост"] = "neut", "against"
    [found] = report(dump([record | {"key_points": marks}], "r.jsonl")).records
    assert [bool(unit["scores"]) for unit in found["adus"]] == [True] * 4 + [False]
    assert found["adus"][2]["topics"] == {"мост": {"label": "neutral", "scores": None}}
    assert (len(found["relations"]), found["key_points"]) == (2, marks[:1])
    assert found["argumentativeness"] == 53 / 91
    assert "0 for, 1 against" in command("report", "r.jsonl").stdout.decode()


def test_a_thesis_that_was_not_the_likeliest_label_is_no_correction(report):
    record = result(make_record([("Мост нужен.", "mcl"), ("Паром плох.", "pro")]))
    record["adus"][0]["scores"] = {"mcl": 0.4, "pro": 0.5, "opp": 0.05, "neut": 0.05}
    assert report(dump([record], "r.jsonl")).records == [record]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("tool", TOOLS)
def test_corrections_take_the_place_of_their_predictions(report, tool, order):
    saved = save(map(bridge, "abc"), "jsonl", "r.jsonl")
    export = corrected_in(tool, [bridge("b")], {0: "mcl"})
    records = report(*[saved, export][::order]).records
    assert sorted((r["id"], labels_of(r)[0]) for r in records) == [
        *(("a", "neut"), ("b", "mcl"), ("c", "neut"))
    ]


def test_documents_that_only_share_an_id_stay_apart(report):
    other = result(make_record([("Парк нужен.", "mcl")], id="bridge"))
    found = report(dump([bridge(), bridge()], "a.jsonl"), dump([other], "b.jsonl"))
    assert found.records == [bridge(), bridge(), other]
    assert "but not its text, kept: 1" in found.stderr


def test_a_folder_of_brat_files_and_a_docbin(command, report):
    command("report", dump([bridge()], "r.jsonl"), "--format", "brat", "-o", "in")
    DocBin(docs=[analysed(editorial())]).to_disk("in/docs.spacy")
    russian, chinese = report("in").records
    assert (russian["lang"], labels_of(russian)) == ("ru", labels_of(bridge()))
    assert (chinese["lang"], chinese["relations"]) == ("zh", editorial()["relations"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Просто текст.", "run `spacy-argmine analyze`"),
        ('{"text": "Просто текст."}', "expected 'adus' or 'paragraphs'"),
        ('{"text": "Да", "topics": {"a": "yes"}}', "the stance to 'a' is one of"),
        ('{"text": "Да", "adus": [], "markers": [5]}', "markers[0]: expected"),
        ("[" * 100_000, "not JSON"),
        ("", "no documents"),
    ],
    ids=range(6),
)
def test_input_that_is_no_result(command, content, message):
    Path("in.jsonl").write_text(content, "utf-8")
    done = command("report", "in.jsonl", "-o", "out.jsonl")
    assert done.status == 1 and message in done.stderr
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


def test_an_input_is_never_the_output(command):
    before = save([bridge()], "jsonl", "r.jsonl").read_bytes()
    for source in "r.jsonl", ".":
        done = command("report", source, "-o", "r.jsonl", "--overwrite")
        assert "is one of the inputs" in done.stderr
    assert Path("r.jsonl").read_bytes() == before


@pytest.mark.parametrize("format", [*TOOLS, "jsonl", "csv"])
def test_corrections_are_not_overwritten(command, format):
    name = TOOLS.get(format, f"out.{format}")
    arguments = "report", dump([bridge()], "r.jsonl"), "--format", format, "-o", name
    assert command(*arguments).status == command(*arguments).status == 0
    if format == "csv":
        edit_csv(name, [(4, "label", "pro")])
    else:
        old = '"labels": ["opp"]' if format == "labelstudio" else '"label": "opp"'
        text = Path(name).read_text("utf-8")
        Path(name).write_text(text.replace(old, old.replace("opp", "neut")), "utf-8")
    before = Path(name).read_bytes()
    assert "may hold someone's corrections" in command(*arguments).stderr
    assert Path(name).read_bytes() == before
    assert command(*arguments, "--overwrite").status == 0


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tools_export_is_not_overwritten(command, tool):
    [task] = load(save([bridge()], tool, TOOLS[tool]))
    export = dump([submitted(tool, task)], TOOLS[tool])
    done = command(
        "report", dump([bridge()], "r.jsonl"), "--format", tool, "-o", export
    )
    assert done.status == 1 and "--overwrite" in done.stderr


def test_an_edited_labelling_config_is_kept(command):
    arguments = "report", "r.jsonl", "--format", "labelstudio", "-o", "t.json"
    config = Path("t.config.xml")
    for topics in False, True:
        dump([bridge(topics=topics)], "r.jsonl")
        command(*arguments)
        assert (b"Choices" in config.read_bytes()) == topics
    config.write_bytes(mine := config.read_bytes().replace(b'"mcl"', b'"thesis"'))
    assert "was edited, and is kept" in command(*arguments).stderr
    assert config.read_bytes() == mine


def doubtful(id, top, rival="opp", size=3, text=None):
    record = result(make_record([(text or f"Текст {id}.", "mcl")] * size, id=id))
    for unit in record["adus"]:
        unit["scores"] = {"mcl": top, rival: 1 - top}
    return record


def chosen(records, count):
    return "".join(record["id"] for record in least_sure(records, count))


def test_the_least_sure_come_first(report):
    records = [doubtful("a", 0.9), doubtful("b", 0.55), doubtful("c", 0.7)]
    found = report(dump(records, "r.jsonl"), "--least-sure", 2).records
    assert found == records[1:]
    assert chosen(records, 9) == "bca"


def test_the_choice_is_spread():
    same = [doubtful(id, 0.5) for id in "abc"]
    assert chosen([*same, doubtful("d", 0.6, "neut")], 2) == "ad"
    assert chosen([*same, doubtful("d", 0.99, "neut")], 2) == "ab"
    assert chosen([*same, doubtful("d", 0.6) | {"lang": "zh"}], 2) == "ad"
    repost = doubtful("b", 0.5, text="ТЕКСТ a!")
    assert chosen([same[0], repost, doubtful("c", 0.9)], 2) == "ac"
    assert chosen([doubtful("a", 0.5, size=1), doubtful("b", 0.6, size=9)], 1) == "b"
    same[0]["adus"][0]["scores"] = None
    assert chosen(same, 2) == "bc"


def test_doubt_about_a_topic_counts():
    sure, unsure = bridge("a"), bridge("b") | {"text": "Другой текст"}
    unsure["topics"]["мост"]["scores"] = scores("for", ("for", "against"), 0.5)
    assert chosen([sure, unsure], 1) == "b"


def test_streaming_holds_only_the_chosen_and_chooses_as_a_full_ranking_does():
    class Held(dict):
        pass

    rng, alive = random.Random(0), []
    records = [
        doubtful(
            chr(0x4E00 + i), rng.uniform(0.5, 1), rng.choice(["pro", "opp", "neut"])
        )
        for i in range(200)
    ]

    def stream():
        for record in records:
            alive.append(weakref.ref(held := Held(record)))
            yield held
        gc.collect()
        assert sum(ref() is not None for ref in alive) <= 11

    assert chosen(stream(), 10) == chosen(records, 200)[:10]


def test_analyze_takes_least_sure_but_cannot_resume_it(command):
    arguments = "analyze", EXAMPLES / "articles", "--least-sure", 2, "-o", "r.jsonl"
    assert command(*arguments).status == 0 and len(load("r.jsonl")) == 2
    assert "can't be resumed" in command(*arguments, "--resume").stderr


def test_it_has_the_output_options_of_analyze():
    wanted = {"output", *signature(Output.make).parameters} - {"path"}

    def options(name):
        params = get_command(app).commands[name].params
        return {p.name: (p.opts, p.default, p.help) for p in params if p.name in wanted}

    assert options("report") == options("analyze")
    assert options("report").keys() == wanted


def test_the_key_points_of_paragraphs_are_kept(report):
    bounds = [{"start": 0, "end": 5}, {"start": 6, "end": 11}]
    mark = {"topic": None, "side": None, "text": "应该修桥。", "repeated": False}
    record = {
        "lang": "zh",
        "text": "应该修桥。\n必须修桥。",
        "paragraphs": [
            bounds[0] | {"label": "argumentative"},
            bounds[1] | {"label": "non_argumentative"},
        ],
        "key_points": [mark | place for place in bounds],
    }
    [found] = report(dump([record], "r.jsonl")).records
    assert found["key_points"] == record["key_points"][:1]
