"""A bad reply fails its document, and a server that is of no use stops the run."""

import json
import sys
from pathlib import Path
from threading import Barrier, Lock

import pytest
from llm.samples import RU, RU_LABELS, labels, texts, write_rows
from llm.stub import Handler, Reply, answer, completion

from spacy_argmine.errors import ModelUnavailable, ReplyError

pytestmark = pytest.mark.usefixtures("waits")


def changed(**values):
    def fault(request):
        units = answer(request)["units"]
        return completion({"units": units | {"2": units["2"] | values}})

    return fault


REFUSAL = {"choices": [{"message": {"content": None, "refusal": "No."}}]}
BAD_REPLIES = {
    "cut off": lambda r: completion(answer(r), "length"),
    "refused": lambda r: Reply(200, REFUSAL),
    "no JSON object": lambda r: completion(json.dumps(answer(r))[:-1]),
    "'required' at units": lambda r: completion({"units": {}}),
    "'enum' at units/2/label": changed(label="thesis"),
    "'maximum' at units/2/target": changed(target=3),
    "'type' at units/2/target": changed(target=True),
    "'additionalProperties' at units/2": changed(text="Hello"),
    "400 (context too long)": lambda r: Reply(400, "context too long"),
    "answered 500": lambda r: Reply(500),
    "no chat completion": lambda r: Reply(200, {"choices": []}),
    "can't be reached": lambda r: Reply(0),
}


@pytest.mark.parametrize("cause", BAD_REPLIES)
def test_a_bad_reply_fails_its_document_by_name(run, stub, cause):
    stub.fault = lambda r: r.holds("номер 1") and BAD_REPLIES[cause](r)
    options = "--llm-option", "retries=0", "--llm-option", "cache=false"
    result = run(write_rows(texts(3)), "--format", "jsonl", *options)
    assert result.status == 1
    assert [record["id"] for record in result.records] == ["d0", "d2"]
    failure, summary = result.stderr.splitlines()
    assert failure.startswith("in.jsonl") and cause in failure
    assert summary == "2 documents analysed, 1 failed."
    assert sum(request.holds("номер") for request in stub.requests) == 3


def test_a_bad_reply_is_not_remembered(load, stub):
    nlp = load()
    doc = nlp.make_doc(RU)
    stub.fault = lambda request: completion("")
    with pytest.raises(ReplyError):
        nlp(doc)
    stub.fault = lambda request: None
    assert labels(nlp(doc)) == RU_LABELS


def test_one_bad_window_fails_the_whole_text(load, stub):
    stub.fault = lambda r: (
        "units" in r.schema and r.holds("номер 59") and completion("")
    )
    with pytest.raises(ReplyError):
        load(window=3000)(" ".join(texts(60)))


def test_retries_wait_as_long_as_the_server_says(load, stub, waits):
    replies = [
        Reply(429, "", {"Retry-After": "17"}),
        Reply(503, "", {"Retry-After": "3"}),
    ]
    stub.fault = lambda request: replies and replies.pop(0)
    assert labels(load()(RU)) == RU_LABELS
    assert waits == pytest.approx([17, 3], abs=0.5)


def test_a_server_that_is_down_stops_the_run_at_once(analyze, dead_url, waits):
    options = "--llm-url", dead_url, "--llm-model", "tiny"
    result = analyze(write_rows(texts(50)), "-o", "out.jsonl", *options)
    (message,) = result.stderr.splitlines()
    assert f"{dead_url} can't be reached" in message and result.status == 1
    assert not waits and not Path("out.jsonl").exists()


@pytest.mark.parametrize(
    "reply, requests, words",
    [
        (Reply(401), 1, "ARGMINE_LLM_KEY"),
        (Reply(403), 2, "ARGMINE_LLM_KEY"),
        (Reply(404, "no such model"), 2, "ends in /v1"),
        (Reply(400, "no json_schema here"), 2, "no json_schema here"),
        (Reply(200, "<html>"), 2, "ends in /v1"),
        (Reply(429), 6, "lower `concurrency`"),
        (Reply(500), 7, "answered 500"),
        (Reply(0), 7, "can't be reached"),
    ],
)
def test_a_server_that_takes_nothing_stops_the_run(run, stub, reply, requests, words):
    stub.fault = lambda request: reply
    result = run(write_rows(texts(50)), "--llm-option", "concurrency=1")
    (message,) = result.stderr.splitlines()
    assert words in message and result.status == 1
    assert len(stub.requests) == requests


def test_a_server_that_hangs_stops_the_run(load, stub):
    nlp = load(timeout=0.5, concurrency=1)
    stub.fault = lambda request: stub.closing.wait() and None
    with pytest.raises(ModelUnavailable, match="in time"):
        list(nlp.pipe(texts(50)))
    assert len(stub.requests) <= 2


def test_a_server_that_sends_only_spaces_stops_the_run(load, stub, monkeypatch):
    def trickle(handler):
        handler.send_response(200)
        handler.end_headers()
        while not stub.closing.wait(0.05):
            handler.wfile.write(b" ")

    monkeypatch.setattr(Handler, "do_POST", trickle)
    with pytest.raises(ModelUnavailable, match="in time"):
        load(timeout=0.5)(RU)


def test_a_server_that_hangs_from_the_start_gets_a_short_wait(load, stub, monkeypatch):
    monkeypatch.setattr("spacy_argmine.models.llm.server._SIGN_OF_LIFE_SECONDS", 0.2)
    monkeypatch.setattr(Handler, "do_GET", lambda handler: stub.closing.wait())
    with pytest.raises(ModelUnavailable, match="in time"):
        load()(RU)
    assert not stub.requests


def test_a_document_that_takes_too_long_fails_alone(load, stub):
    stub.fault = lambda request: request.holds("номер") and stub.closing.wait() and None
    with pytest.raises(ReplyError, match="in time"):
        load(timeout=2)(texts(1)[0])
    assert sum(request.holds("номер") for request in stub.requests) == 1


def test_skipping_bad_documents_does_not_skip_a_dead_server(load, dead_url):
    nlp = load(url=dead_url)
    nlp.set_error_handler(lambda *args: None)
    with pytest.raises(ModelUnavailable):
        list(nlp.pipe(texts(3)))


def test_requests_run_side_by_side_up_to_the_limit(load, stub):
    together, lock, counts = Barrier(3, timeout=20), Lock(), [0]

    def count(request):
        with lock:
            counts.append(counts[-1] + 1)
        together.wait()
        with lock:
            counts.append(counts[-1] - 1)

    stub.fault = count
    docs = list(load(concurrency=3, retries=0).pipe(texts(12)))
    assert [doc.text for doc in docs] == texts(12) and max(counts) == 3


def test_a_stopped_run_goes_on_and_pays_for_nothing_twice(run, stub, monkeypatch):
    monkeypatch.setattr("spacy_argmine.runner.worker.BATCH_DOCUMENTS", 4)
    arguments = write_rows(texts(8)), "-o", "out.jsonl", "--llm-option", "concurrency=1"
    stub.fault = lambda request: request.holds("номер 6") and Reply(401)
    assert "--resume" in run(*arguments).stderr
    stub.fault = lambda request: None
    assert run(*arguments, "--resume").status == 0
    assert len(Path("out.jsonl").read_text("utf-8").splitlines()) == 8
    assert len(stub.requests) == 8 + 1


@pytest.mark.parametrize(
    "options, words",
    [
        ("--llm-model m", "both --llm-url and --llm-model"),
        ("--llm-url URL", "both --llm-url and --llm-model"),
        ("--llm-option window=4000", "both --llm-url and --llm-model"),
        ("--llm-url 127.0.0.1/v1 --llm-model m", "must be like http://"),
        ("--llm-url= --llm-model m", "must be like http://"),
        ("--llm-url URL --llm-model=", "`model` must be"),
        ("--llm-url URL --llm-model m --optimize accuracy", "only one of"),
        ("--llm-url URL --llm-model m --model folder", "only one of"),
        ("--llm-url URL --llm-model m --llm-option window", "NAME=VALUE"),
        ("--llm-url URL --llm-model m --llm-option speed=1", "may have concurrency"),
        ("--llm-url URL --llm-model m --llm-option concurrency=0", "at least 1"),
        ("--llm-url URL --llm-model m --llm-option timeout=NaN", "seconds"),
        ('--llm-url URL --llm-model m --llm-option request={"stream":1}', "other than"),
    ],
)
def test_bad_options_are_named(analyze, stub, options, words):
    result = analyze(write_rows([RU]), *options.replace("URL", stub.url).split())
    assert result.status == 1 and words in result.stderr and not stub.requests


def test_the_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    (message,) = run(write_rows(texts(2))).stderr.splitlines()
    assert "spacy-argmine[llm]" in message
