"""Every release opens what earlier ones stored, and refuses what later ones did."""

import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from compat.stored import results, sample, topic_results
from spacy.tokens import DocBin

from spacy_argmine import to_records
from spacy_argmine.errors import FORMAT_VERSION
from spacy_argmine.formats import jsonl
from spacy_argmine.formats.spacy_doc import to_doc

HERE = Path(__file__).parent
VERSIONS = [HERE / f"v{version}" for version in range(1, FORMAT_VERSION + 1)]
TOPICS = [folder / "topics" for folder in VERSIONS[1:]]  # version 1 had none
NEWER = "format version 99.*Upgrade"


def assert_same(doc, expected, read=results):
    found = read(doc)
    assert found["exact"] == expected["exact"]
    assert found["numbers"] == pytest.approx(expected["numbers"], abs=1e-3)


def read_docs(folder):
    return list(
        DocBin().from_disk(folder / "results.spacy").get_docs(spacy.blank("xx").vocab)
    )


@pytest.mark.parametrize(
    "archive",
    [path for folder in VERSIONS for path in sorted(folder.glob("*.tar.xz"))],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_saved_pipeline_gives_the_same_results(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    meta = srsly.read_json(tmp_path / "meta.json")
    if "transformer" in meta["pipeline"] or meta["name"] == "argmine_trf":
        pytest.importorskip("spacy_transformers")
    nlp = spacy.load(tmp_path)
    expected = srsly.read_json(archive.parent / "expected.json")
    assert_same(nlp(sample(nlp.lang)), expected[archive.name.removesuffix(".tar.xz")])


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda path: path.name)
def test_a_docbin_and_a_jsonl_file_open_whole(folder):
    docs = read_docs(folder)
    expected = srsly.read_json(folder / "expected.json")["results.spacy"]
    text = (folder / "results.jsonl").read_text("utf-8")
    graphs = list(jsonl.read(text, "results.jsonl", rename=str))
    assert len(docs) == len(expected) == 2
    for doc, stored in zip(docs, expected):
        assert_same(doc, stored)
    for doc, graph in zip(docs, graphs, strict=True):
        units = "adus" if "adus" in doc.spans else "paragraphs"
        if graph.paragraphs is not None:
            assert len(graph.paragraphs.nodes) == len(doc.spans["arg_paragraphs"])
        assert [(graph.text[n.start : n.end], n.label) for n in graph.nodes] == [
            (row["text"], row["label"]) for row in to_records(doc, units=units)
        ]
        assert [(e.source, e.target, e.type) for e in graph.edges or ()] == [
            (r["source"], r["target"], r["type"]) for r in doc._.arg_relations
        ]


@pytest.mark.parametrize("folder", TOPICS, ids=lambda path: path.parent.name)
def test_a_saved_topic_pipeline_gives_the_same_results(folder, tmp_path):
    pytest.importorskip("transformers")
    shutil.unpack_archive(folder / "pipeline.tar.xz", tmp_path)
    expected = srsly.read_json(folder / "expected.json")["pipeline"]
    assert_same(spacy.load(tmp_path)(sample("ru")), expected, topic_results)


@pytest.mark.parametrize("folder", TOPICS, ids=lambda path: path.parent.name)
def test_stored_sides_on_a_topic_open_whole(folder):
    expected = srsly.read_json(folder / "expected.json")["docs"]
    assert_same(read_docs(folder)[0], expected, topic_results)
    text = (folder / "results.jsonl").read_text("utf-8")
    (graph,) = jsonl.read(text, "results.jsonl", rename=str)
    doc = to_doc(graph, spacy.blank("ru"))
    owners = doc, *doc.spans["adus"]
    labels = [["tram", owner._.topic_stance["tram"]["label"]] for owner in owners]
    assert [doc._.topic_claims, *labels] == expected["exact"][:-1]


@pytest.mark.parametrize(
    "file",
    [
        "discourse_marker_matcher/lexicon.json",
        "adu_segmenter/cfg",
        "adu_stance_classifier/cfg",
        "argument_linker/cfg",
    ],
)
def test_a_newer_pipeline_is_refused(file, tmp_path):
    shutil.unpack_archive(VERSIONS[-1] / "ru_default.tar.xz", tmp_path)
    srsly.write_json(
        tmp_path / file, srsly.read_json(tmp_path / file) | {"format_version": 99}
    )
    with pytest.raises(ValueError, match=NEWER):
        spacy.load(tmp_path)


def test_newer_results_are_refused():
    doc = read_docs(VERSIONS[-1])[0]
    doc.spans["adus"].attrs["format_version"] = 99
    with pytest.raises(ValueError, match=NEWER):
        to_records(doc)
    with pytest.raises(ValueError, match=NEWER):
        list(jsonl.read('{"format_version": 99}', "results.jsonl", rename=str))
