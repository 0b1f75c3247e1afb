"""Evidence is worked out when it is first read, and no user can tell."""

import copy
import gc
import json
import pickle
import weakref

import pytest
import srsly
from core.results import OPINIONS, TEXTS
from spacy.tokens import Doc, DocBin

import spacy_argmine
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
