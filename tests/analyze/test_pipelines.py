"""How a run loads its pipelines, and keeps their memory from growing."""

import gc
from pathlib import Path
from weakref import WeakSet

import pytest
import spacy
from readers.samples import RU, ZH, archive, write, write_jsonl

import spacy_argmine
from spacy_argmine.readers.documents import Document
from spacy_argmine.runner import worker

pytestmark = pytest.mark.usefixtures("small_batches")
JSONL = ("--format", "jsonl")
VOCABULARIES, CYCLES_ALIVE = [], []


@spacy.Language.component("test_picky")
def picky(doc):
    VOCABULARIES.append(doc.vocab)
    if "Ошибка" in doc.text:
        raise KeyError(doc[:2])  # it reads the Doc only when it is shown
    assert all(
        token.lemma_ is not None and "?" not in str(token.morph) for token in doc
    )
    return doc


class Cycle:
    alive = WeakSet()

    def __init__(self):
        self.itself = self
        self.alive.add(self)


@spacy.Language.component("test_leaves_cycles")
def leaves_cycles(doc):
    CYCLES_ALIVE.append(len(Cycle().alive))
    return doc


def test_the_grade_is_fetched_once_and_a_change_stops_resuming(analyze, loads):
    path = write_jsonl(Path("in.jsonl"), archive(6))
    assert analyze(path, "-o", "out.jsonl", "--optimize", "ACCURACY").status == 0
    assert loads == ["get accuracy", "accuracy", "accuracy"]
    before = Path("out.jsonl").read_bytes()
    result = analyze(path, "-o", "out.jsonl", "--resume")
    assert result.status == 1 and "another pipeline" in result.stderr
    assert Path("out.jsonl").read_bytes() == before and loads[-1] == "efficiency"


@pytest.mark.parametrize("step", ["prepare", "load"])
@pytest.mark.parametrize("kind", [ImportError, ConnectionError, RuntimeError])
def test_a_grade_that_cant_load_stops_the_run(analyze, loads, monkeypatch, step, kind):
    def fail(*args, **settings):
        raise kind("no encoder")

    monkeypatch.setattr(worker, step, fail)
    path = write_jsonl(Path("in.jsonl"), archive(9))
    result = analyze(path, "-o", "out.jsonl", "--optimize", "accuracy")
    assert result.status == 1 and result.stderr.endswith("no encoder\n")
    assert result.stderr.count("\n") == 1 and list(Path().iterdir()) == [path]


def test_results_are_the_same_in_a_memory_zone(analyze, loads, monkeypatch):
    path = write_jsonl(Path("in.jsonl"), archive(12))
    kept = analyze(path, "--format", "html"), analyze(path, *JSONL)
    worker._pipeline.cache_clear()
    loads.clear()
    monkeypatch.setattr(worker, "KEPT_WORDS", 0)
    assert analyze(path, *JSONL) == kept[1]
    assert loads == ["get efficiency", "efficiency", "efficiency"]
    assert analyze(path, "--format", "html") == kept[0]


def test_a_users_pipeline_is_loaded_once_and_forgets_words(analyze, monkeypatch):
    nlp = spacy_argmine.load("ru")
    nlp.add_pipe("entity_ruler", first=True).add_patterns(
        [{"label": "THING", "pattern": "Заводской улице"}]
    )
    attrs = {"MORPH": "Case=Acc", "POS": "NOUN"}
    nlp.add_pipe("attribute_ruler", first=True).add([[{"LOWER": "линию"}]], attrs)
    nlp.add_pipe("lemmatizer", after="attribute_ruler").initialize()
    nlp.add_pipe("merge_entities", after="entity_ruler")
    nlp.add_pipe("test_picky")
    nlp.to_disk("model")
    rows = [{"text": f"{RU} Слово{i}, слово{i}."} for i in range(12)]
    rows[9] = {"text": "Ошибка выжившего известна всем."}
    args = write_jsonl(Path("in.jsonl"), rows), "--model", "model", *JSONL
    kept = analyze(*args)
    assert len(kept.records) == 11 and "KeyError: Ошибка выжившего" in kept.stderr
    for words, stays in (0, False), (10, True):
        monkeypatch.setattr(worker, "KEPT_WORDS", words)
        VOCABULARIES.clear()
        assert analyze(*args) == kept
        [vocab] = {id(vocab): vocab for vocab in VOCABULARIES}.values()
        assert ("слово0" in vocab.strings) == stays and "слово7" not in vocab.strings


@pytest.mark.parametrize("format", ["jsonl", "csv", "html", "table"])
def test_the_path_of_a_model_reaches_no_result(analyze, tmp_path, format):
    model = tmp_path / "private" / "model"
    model.parent.mkdir()
    spacy_argmine.load("zh").to_disk(model)
    result = analyze(write(Path("a.txt"), ZH), "--model", model, "--format", format)
    assert result.status == 0 and "老街".encode() in result.stdout
    assert (
        b"private" not in result.stdout and tmp_path.name.encode() not in result.stdout
    )


def test_a_gpu_that_is_not_there(analyze):
    result = analyze(write(Path("a.txt"), RU), "--gpu-id", "99", "-o", "out.jsonl")
    assert result.status and "Can't use GPU 99" in result.stderr
    assert not Path("out.jsonl").exists()


def test_a_worker_takes_the_gpu_before_it_loads(loads, monkeypatch):
    monkeypatch.setattr(spacy, "require_gpu", loads.append)
    settings = worker.Settings.make("ru", gpu_id=1)
    worker.analyze_batch(settings, [Document("a", RU, {}, "a.txt")])
    assert loads == [1, "efficiency"]


def test_too_many_sentences_fail_alone(analyze, monkeypatch):
    monkeypatch.setattr(worker, "MAX_DOCUMENT_SPANS", 20)
    texts = (
        write(Path("a.txt"), "Мост нужен. " * 21),
        write(Path("b.txt"), "Он стар. " * 20),
    )
    result = analyze(*texts, "--lang", "ru", "--format", "jsonl")
    assert "sentences and markers, over the limit of 20" in result.stderr
    assert [len(record["adus"]) for record in result.records] == [20]


def test_a_components_cycles_are_freed_during_a_run(analyze):
    nlp = spacy.blank("ru")
    nlp.add_pipe("discourse_marker_matcher")
    nlp.add_pipe("test_leaves_cycles")
    nlp.to_disk("model")
    path = write_jsonl(Path("in.jsonl"), [{"text": RU}] * 60)
    thresholds = gc.get_threshold()
    analyze(path, "--model", "model", *JSONL)
    assert len(CYCLES_ALIVE) > 60 and max(CYCLES_ALIVE) < 30
    assert gc.get_threshold() == thresholds
