"""Texts and comparisons that the component tests share."""

from pathlib import Path

import spacy
from spacy.tokens import Span
from spacy.training import Example

EXAMPLES = Path(__file__).parents[2] / "examples"
OPINIONS = {
    lang: (EXAMPLES / f"{lang}.txt").read_text("utf-8") for lang in ("ru", "zh")
}
TEXTS = {
    "ru": [
        OPINIONS["ru"],
        "Во вторник в посёлке открылся новый фельдшерский пункт. Приём ведут два врача.",
        "",
        "Хотя ремонт обойдётся дорого, всё же мост нужно чинить, потому что он опасен.",
        "ну и зачем всё это было затевать",
    ],
    "zh": [
        OPINIONS["zh"],
        "昨天下午，新图书馆在城东开馆，首日接待读者两千人。",
        "",
        "我们必须看到，罚款不是目的。只有堵疏结合，才能真正解决问题。",
    ],
}
UNITS = {"ru": "adus", "zh": "arg_paragraphs"}


def verdicts(doc):
    """All results but the offsets."""
    return {
        "units": [
            (unit.label_, unit._.stance_scores or unit._.arg_score)
            for unit in doc.spans[UNITS[doc.lang_]]
        ],
        "markers": [
            (span.label_, span._.marker, span._.marker_negated)
            for span in doc.spans["discourse_markers"]
        ],
        "relations": doc._.arg_relations,
    }


def everything(doc):
    units = doc.spans[UNITS[doc.lang_]]
    return verdicts(doc) | {
        "offsets": [(unit.start_char, unit.end_char) for unit in units],
        "evidence": [
            list(u._.stance_evidence or u._.arg_evidence or ()) for u in units
        ],
        "theses": [span.text for span in doc._.major_claims],
        "share": doc._.argumentativeness,
        "counts": doc._.marker_counts,
    }


def pipeline(lang, *names, **config):
    nlp = spacy.blank(lang)
    for name in names:
        nlp.add_pipe(name, config=config)
    return nlp


def labelled(nlp, units, key="adus", relations=None):
    """A Doc from (text, label) pairs."""
    doc = nlp.make_doc(" ".join(text for text, _ in units))
    spans, start = [], 0
    for text, label in units:
        span = doc.char_span(start, start + len(text))
        spans.append(Span(doc, span.start, span.end, label))
        start += len(text) + 1
    doc.spans[key] = spans
    if relations is not None:
        doc.spans[key].attrs["relations"] = [
            {"source": source, "target": target, "type": type_}
            for source, target, type_ in relations
        ]
    return doc


def examples_of(nlp, docs):
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


def assert_sound_graph(doc):
    labels = [unit.label_ for unit in doc.spans["adus"]]
    outgoing = {relation["source"]: relation for relation in doc._.arg_relations}
    assert len(outgoing) == len(doc._.arg_relations)
    assert set(outgoing) == {i for i, x in enumerate(labels) if x in ("pro", "opp")}
    for unit, relation in outgoing.items():
        assert 0 <= relation["score"] <= 1
        if relation["type"] in ("und", "add"):
            assert relation["target"] in outgoing
        at, path = unit, []
        while at in outgoing:
            path.append(outgoing[at]["type"])
            at = outgoing[at]["target"]
            assert len(path) <= len(labels), "a cycle"
        assert labels[at] == "mcl"
        assert sum(t in ("reb", "und") for t in path) % 2 == (labels[unit] == "opp")
    assert [u.label_ for u in doc._.major_claims] == ["mcl"] * labels.count("mcl")
    assert [unit._.stance for unit in doc.spans["adus"]] == labels
