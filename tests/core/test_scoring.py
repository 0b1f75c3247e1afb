import pytest
import spacy
from core.results import labelled
from spacy.training import Example

from spacy_argmine.pipeline.scoring import score_labels, score_relations, score_units

nlp = spacy.blank("ru")


def test_a_gold_unit_gets_the_label_that_overlaps_it_most():
    gold = labelled(nlp, [("а б в", "pro"), ("г", "opp"), ("д", "pro"), ("е", "")])
    found = labelled(nlp, [("а", "opp"), ("б в", "pro"), ("г д", "opp"), ("е", "opp")])
    examples = [Example(found, gold)]
    scores = score_labels(examples, spans_key="adus", prefix="stance")
    assert scores["stance_per_type"]["pro"] == pytest.approx(
        {"p": 1, "r": 0.5, "f": 2 / 3}
    )
    assert scores["stance_macro_f"] == pytest.approx(2 / 3)
    assert score_units(examples, spans_key="adus")["adus_f"] == pytest.approx(0.25)


def test_attachment():
    units = [("а", "mcl"), ("б", "opp"), ("в", "opp"), ("г", "pro"), ("д", "pro")]
    gold = [(1, 0, "reb"), (2, 1, "add"), (3, 1, "und"), (4, 0, "sup")]
    found = [(1, 0, "reb"), (2, 1, "sup"), (3, 1, "reb"), (4, 3, "sup")]
    example = Example(*(labelled(nlp, units, relations=r) for r in (found, gold)))
    # Unit 2 has the right target, but in the gold it joins an attack.
    assert score_relations([example], spans_key="adus") == {
        "arg_uas": 0.8,
        "arg_las": 0.6,
    }


def test_no_gold_gives_no_score():
    examples = [Example(nlp("а"), nlp("а"))]
    assert score_labels(examples, spans_key="adus", prefix="x")["x_macro_f"] is None
    assert score_units(examples, spans_key="adus")["adus_f"] is None
    assert score_relations(examples, spans_key="adus")["arg_uas"] is None
