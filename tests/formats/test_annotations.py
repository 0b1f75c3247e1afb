"""Corrections, and results through what spaCy can do to a Doc."""

import json
import pickle
import random
from functools import cache
from pathlib import Path

import pytest
import spacy
from formats.graphs import analysed, editorial, random_record, triples
from spacy.tokens import Doc, DocBin, Span

import spacy_argmine
from spacy_argmine import to_records
from spacy_argmine.formats.graph import from_record
from spacy_argmine.formats.spacy_doc import to_doc
from spacy_argmine.record import to_record

LINKS = [(2, "sup", 1), (3, "exa", 2), (4, "reb", 1), (5, "und", 4)]
LOST = "has lost its scores.*to_json.*from_docs"
READS = [
    to_records,
    spacy_argmine.render,
    spacy_argmine.to_networkx,
    lambda doc: doc._.arg_relations,
    lambda doc: doc._.arg_results,
    lambda doc: doc.spans["adus"][1]._.stance_scores,
    lambda doc: doc.spans["arg_paragraphs"][1]._.arg_score,
    lambda doc: doc.spans["discourse_markers"][0]._.marker,
]
blank = cache(spacy.blank)


@pytest.fixture
def doc():
    return analysed(editorial(), blank("zh"))


def whole(doc):
    return to_record(doc, evidence=True)


def through_docbin(doc, **options):
    data = DocBin(docs=[doc], **options).to_bytes()
    return next(DocBin(**options).from_bytes(data).get_docs(doc.vocab))


def through_json(doc, **options):
    return Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(**options))))


COPIES = {
    "itself": lambda doc: doc,
    "copy": Doc.copy,
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "docbin": lambda doc: through_docbin(doc, store_user_data=True),
    "json": lambda doc: through_json(doc, underscore=["arg_results"]),
}


@pytest.mark.parametrize(
    "index, label, kept",
    [
        (0, "pro", LINKS),
        (1, "pro", LINKS),
        (1, "neut", [LINKS[1]]),
        (2, "mcl", LINKS[1:]),
        (2, "opp", LINKS[2:]),
        (4, "pro", LINKS[:2]),
        (5, "neut", LINKS[:3]),
    ],
)
def test_setting_a_stance_drops_what_it_makes_stale(doc, index, label, kept):
    expected = whole(doc)["adus"]
    expected[index] |= {"label": label, "scores": None, "evidence": []}
    span = doc.spans["adus"][index]
    span._.stance = label
    assert (span._.stance, span._.stance_scores) == (label, None)
    for same in doc, through_docbin(doc), pickle.loads(pickle.dumps(doc)):
        assert whole(same)["adus"] == expected
        assert triples(same._.arg_relations) == kept
    assert to_records(doc, units="adus")[index]["score"] is None
    assert "am-text" in spacy_argmine.render(doc)


def test_setting_the_same_stance_changes_nothing(doc):
    before = whole(doc)
    doc.spans["adus"][2]._.stance = "pro"
    assert whole(doc) == before


def test_a_slice_with_a_units_offsets_is_that_unit(doc):
    doc[:7]._.stance = "mcl"
    assert [span.start for span in doc._.major_claims] == [0, 8]
    assert doc.spans["arg_paragraphs"][0].label_ == "non_argumentative"


def test_a_stance_is_refused_where_it_makes_no_sense(doc):
    before = whole(doc)
    for label in "for", "", None, "argumentative":
        with pytest.raises(ValueError, match="one of mcl, pro, opp, neut"):
            doc.spans["adus"][0]._.stance = label
    others = doc[:3], doc.spans["arg_paragraphs"][0], doc.spans["discourse_markers"][0]
    for span in others:
        with pytest.raises(ValueError, match="is not a unit"):
            span._.stance = "pro"
    assert whole(doc) == before


def test_corrections_leave_a_valid_graph():
    for seed in range(40):
        rng = random.Random(seed)
        doc = to_doc(from_record(random_record(seed)), blank("xx"))
        for _ in range(3):
            unit = rng.choice(list(doc.spans["adus"]))
            unit._.stance = rng.choice(["mcl", "pro", "opp", "neut"])
            faults = from_record(to_record(doc)).scheme_faults()
            assert all("has no relation" in str(fault) for fault in faults)


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_joined_docs_keep_their_results(doc, copy):
    one, second = whole(doc), copy(analysed(editorial(), blank("zh")))
    assert whole(second) == one
    second.spans["adus"][5]._.stance = "neut"
    parts = [blank("zh")("前言"), copy(doc), blank("zh")(""), second]
    joined = Doc.from_docs([Doc.from_docs(parts[:3]), parts[3]])
    both = whole(joined)
    for key in "adus", "paragraphs", "markers":
        expected = [
            moved(row, offset)
            for part, offset in ((one, 3), (whole(second), 52))
            for row in part[key]
        ]
        assert both[key] == expected
    later = [(source + 6, type_, target + 6) for source, type_, target in LINKS[:3]]
    assert triples(both["relations"]) == LINKS + later
    assert whole(through_docbin(joined)) == both
    assert whole(doc) == one


def moved(row, offset):
    row = row | {"start": row["start"] + offset, "end": row["end"] + offset}
    if "evidence" in row:
        row["evidence"] = [moved(piece, offset) for piece in row["evidence"]]
    return row


def test_a_selection_of_the_units_keeps_their_results(doc):
    rows = whole(doc)["adus"]
    doc.spans["adus"] = [doc.spans["adus"][i] for i in (5, 2, 1)]
    assert whole(doc)["adus"] == [rows[5], rows[2], rows[1]]
    assert triples(doc._.arg_relations) == [(1, "sup", 2)]
    assert triples(Doc.from_docs([doc])._.arg_relations) == [(1, "sup", 2)]


@pytest.mark.parametrize(
    "lose",
    [
        through_json,
        lambda doc: Doc.from_docs([doc, doc], exclude=["user_data"]),
        lambda doc: Doc.from_docs([doc, through_docbin(doc)]),
    ],
)
def test_lost_results_are_an_error(doc, lose):
    bare = lose(doc)
    for read in READS:
        with pytest.raises(ValueError, match=LOST):
            read(bare)
    assert bare._.major_claims[0].text == "我们应该多建桥。"


def test_the_pipeline_brings_lost_results_back():
    nlp = spacy_argmine.load("ru")
    doc = nlp("Я считаю, что мост нужно строить. Ведь паром ходит слишком редко.")
    assert whole(nlp(through_json(doc))) == whole(doc)


def test_a_joined_doc_can_be_linked_again():
    nlp = spacy_argmine.load("ru")
    doc = nlp("Я считаю, что мост нужно строить. Ведь паром ходит слишком редко.")
    joined = nlp.get_pipe("argument_linker")(Doc.from_docs([doc, doc]))
    scores = [span._.stance_scores for span in doc.spans["adus"]]
    assert [span._.stance_scores for span in joined.spans["adus"]] == scores * 2


def test_joining_docs_of_the_first_release_is_an_error():
    stored = DocBin().from_disk(Path(__file__).parents[1] / "compat/v1/results.spacy")
    for doc in stored.get_docs(blank("xx").vocab):
        with pytest.raises(ValueError, match=LOST):
            to_records(Doc.from_docs([doc, doc]))


def test_units_labelled_by_hand_have_nothing_to_lose():
    doc = blank("zh")("建桥。")
    doc.spans["adus"] = [Span(doc, 0, 3, "mcl")]
    for same in doc, through_json(doc), Doc.from_docs([doc]):
        assert [(r["label"], r["score"]) for r in to_records(same)] == [("mcl", None)]
        assert same._.arg_relations == []


def test_spans_follow_merged_tokens(doc):
    texts = {key: [span.text for span in group] for key, group in doc.spans.items()}
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:4])
        retokenizer.merge(doc[10:12])
    for same in through_docbin(doc), doc:
        assert {k: [s.text for s in group] for k, group in same.spans.items()} == texts


def test_no_retokenizing_changes_the_results():
    for seed in range(30):
        rng, doc = random.Random(seed), analysed(editorial(), blank("zh"))
        before = whole(doc)
        doc = through_docbin(doc) if seed % 2 else doc
        for _ in range(4):
            start = rng.randrange(len(doc) - 1)
            with doc.retokenize() as retokenizer:
                retokenizer.merge(doc[start : start + rng.randint(2, 4)])
        token = max(doc, key=len)
        with doc.retokenize() as retokenizer:
            retokenizer.split(token, list(token.text), [(token, 0)] * len(token))
        assert whole(doc) == before
        assert "我们应该多建桥。" in doc._.major_claims[0].text


def test_merge_entities_placed_last():
    text = "На Садовой улице нужен трамвай. Ведь Иван Петров ждёт автобус по часу."
    nlp = spacy_argmine.load("ru")
    plain = nlp(text)
    names = [{"label": "X", "pattern": p} for p in ("Садовой улице", "Иван Петров")]
    nlp.add_pipe("entity_ruler").add_patterns(names)
    nlp.add_pipe("merge_entities")
    doc = nlp(text)
    assert len(doc) == len(plain) - 2
    assert [s.text for s in doc.spans["adus"]] == [s.text for s in plain.spans["adus"]]
    assert whole(doc) == whole(plain)
