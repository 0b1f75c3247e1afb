"""Evidence is worked out when it is first read, and no user can tell."""

import copy
import gc
import json
import pickle
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy
import pytest
import srsly
from core.results import OPINIONS, TEXTS
from spacy.tokens import Doc, DocBin
from thinc.api import Model

import spacy_argmine
from spacy_argmine.models.lexical.stance import StanceEstimator
from spacy_argmine.record import to_record
from spacy_argmine.text.indexed import indexed_text


def evidence(doc):
    record = to_record(doc, evidence=True)
    units = record["adus"] + record.get("paragraphs", [])
    return [list(unit["evidence"]) for unit in units]


def through_docbin(doc, **settings):
    data = DocBin(docs=[doc], **settings).to_bytes()
    return next(DocBin(**settings).from_bytes(data).get_docs(doc.vocab))


def reassigned(doc):
    doc.spans["adus"] = list(doc.spans["adus"])
    return doc


COPIES = {
    "docbin": through_docbin,
    "user data": lambda doc: reassigned(through_docbin(doc, store_user_data=True)),
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": lambda doc: doc.copy(),
    "joined": lambda doc: Doc.from_docs([doc]),
    "json": lambda doc: Doc(doc.vocab).from_json(
        json.loads(json.dumps(doc.to_json(underscore=["arg_results"])))
    ),
}


@pytest.mark.parametrize("name", COPIES)
def test_unread_evidence_survives(nlp, name):
    text = OPINIONS[nlp.lang]
    saved = COPIES[name](nlp(text))
    gc.collect()
    assert any(expected := evidence(nlp(text)))
    assert evidence(saved) == expected


@pytest.mark.parametrize(
    "use",
    [
        *(list, copy.copy, copy.deepcopy),
        lambda rows: json.loads(json.dumps(rows)),
        lambda rows: json.loads(srsly.json_dumps(rows)),
        lambda rows: srsly.msgpack_loads(srsly.msgpack_dumps(rows)),
        lambda rows: pickle.loads(pickle.dumps(rows)),
        lambda rows: [] + rows,
        lambda rows: rows[:],
    ],
)
def test_the_groups_attrs_are_plain_data(ru, use):
    docs = list(ru.pipe([OPINIONS["ru"]] * 3))
    first, second, third = (doc.spans["adus"].attrs["evidence"] for doc in docs)
    assert type(rows := use(first)) is list
    assert rows == evidence(docs[0])
    assert second == third


def test_it_is_that_of_the_weights_that_gave_the_label(ru, zh):
    nlp = spacy_argmine.load("ru")
    doc, expected = nlp(OPINIONS["ru"]), evidence(ru(OPINIONS["ru"]))
    name = "adu_stance_classifier"
    nlp.get_pipe(name).from_bytes(zh.get_pipe(name).to_bytes())
    assert evidence(doc) == expected != evidence(nlp(doc.text))


def test_a_doc_that_is_kept_keeps_no_other_text(nlp):
    *others, doc = nlp.pipe([*TEXTS[nlp.lang], OPINIONS[nlp.lang]])
    texts = [weakref.ref(indexed_text(other)) for other in others]
    del others
    gc.collect()
    assert not any(text() for text in texts)
    assert evidence(doc) == evidence(nlp(doc.text))


def test_a_doc_that_is_kept_keeps_no_encoder(ru):
    nlp = spacy_argmine.load("ru")
    encoder = Model("no_vectors", lambda model, X, is_train: (None, None))
    estimator = nlp.get_pipe("adu_stance_classifier").model.attrs["estimator"]
    estimator.embed, estimator.vectors = encoder, lambda batch: None
    encoder.attrs["weights"] = weights = numpy.zeros(1)
    doc, link = nlp(OPINIONS["ru"]), weakref.ref(weights)
    del nlp, estimator, encoder, weights
    gc.collect()
    assert link() is None
    assert evidence(doc) == evidence(ru(OPINIONS["ru"]))


def test_threads_work_out_a_batch_once(monkeypatch, ru):
    expected, calls = evidence(ru(OPINIONS["ru"])), []
    explain, together = StanceEstimator.explain, Barrier(4)

    def counted(self, X, chosen):
        calls.append(len(X))
        time.sleep(0.05)  # the other threads come to ask meanwhile
        return explain(self, X, chosen)

    def read(doc):
        together.wait()
        return evidence(doc)

    monkeypatch.setattr(StanceEstimator, "explain", counted)
    docs = list(ru.pipe([OPINIONS["ru"]] * 4))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, docs)) == [expected] * 4
    assert calls == [4]


def test_it_outlasts_edits_of_the_doc(nlp):
    expected, doc = evidence(nlp(OPINIONS[nlp.lang])), nlp(OPINIONS[nlp.lang])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    unit = doc.spans["adus"][1]
    unit._.stance = "opp" if unit.label_ != "opp" else "pro"
    assert evidence(doc) == [expected[0], [], *expected[2:]]


@pytest.mark.parametrize("with_evidence", [False, True])
def test_a_fresh_docs_record_is_the_checked_one(nlp, with_evidence):
    for doc in nlp.pipe([*TEXTS[nlp.lang], " \n ", "1"]):
        fresh, checked = (
            json.dumps(to_record(doc, evidence=with_evidence, fresh=is_fresh))
            for is_fresh in (True, False)
        )
        assert fresh == checked
