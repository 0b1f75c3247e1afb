"""What holds for any text."""

from itertools import pairwise, product

import networkx
import numpy
import pytest
from core.results import OPINIONS, UNITS, assert_sound_graph, labelled, pipeline
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argmine.models.lexical.spanning_forest import best_forest
from spacy_argmine.text.normalize import NormalText

seeded = settings(max_examples=100, deadline=None, derandomize=True, database=None)
PIECES = [
    *OPINIONS["ru"].split(),
    *OPINIONS["zh"].split("，"),
    *"\n\r\t \xa0\u0301\u200b\ufeff«».,!?。😀İ",
    "https://example.org/a?b=1",
    "т. е.",
]
texts = (
    st.text()
    | st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map(" ".join)
    | st.lists(st.sampled_from(PIECES), min_size=10).map("".join)
)


@pytest.mark.parametrize("lang", ["ru", "zh"])
@seeded
@given(text=texts)
def test_any_text(lang, ru, zh, text):
    doc = {"ru": ru, "zh": zh}[lang](text)
    units = doc.spans[UNITS[lang]]
    assert doc.text == text
    assert 0 <= doc._.argumentativeness <= 1
    for group in (units, doc.spans["discourse_markers"]):
        assert all(s.text == text[s.start_char : s.end_char] != "" for s in group)
        assert all(a.end_char <= b.start_char for a, b in pairwise(group))
    # Only a line of nothing but noise is in no unit.
    covered = {at for unit in units for at in range(unit.start_char, unit.end_char)}
    rest = "".join("\n" if i in covered else char for i, char in enumerate(text))
    assert not any(map(str.isalnum, NormalText(rest, lang).lower))
    for unit in units:
        for piece in unit._.stance_evidence or unit._.arg_evidence or ():
            assert piece["text"] == text[piece["start"] : piece["end"]]
        if lang == "ru":
            assert sum(unit._.stance_scores.values()) == pytest.approx(1, abs=1e-5)
        else:
            assert 0 <= unit._.arg_score <= 1
    assert_sound_graph(doc)


@pytest.fixture(scope="module")
def linker():
    return pipeline("ru", "argument_linker")


SENTENCES = [s.strip() + "." for s in OPINIONS["ru"].replace("\n", " ").split(".")[:-1]]
LABELS = ["mcl", "neut", "opp", "opp", "pro", "pro", "pro"]


@seeded
@given(
    st.lists(
        st.tuples(st.sampled_from(SENTENCES), st.sampled_from(LABELS)), max_size=40
    )
)
def test_any_labels_give_a_sound_graph(linker, units):
    assert_sound_graph(linker(labelled(linker, [(SENTENCES[0], "mcl"), *units][::-1])))
    if any(label == "mcl" for _, label in units):
        assert_sound_graph(linker(labelled(linker, units)))


def test_the_forest_is_the_best_of_all():
    random = numpy.random.default_rng(0)
    units = range(2, 6)  # 0 and 1 are roots
    options = [[(s, t) for t in range(6) if t != s] for s in units]
    edges = [edge for group in options for edge in group]

    def rooted(choice):
        parents = dict(choice)
        at = list(units)
        for _ in units:
            at = [parents.get(unit, unit) for unit in at]
        return max(at) < 2

    forests = [[edges.index(e) for e in c] for c in product(*options) if rooted(c)]
    sources, targets = numpy.array(edges).T
    for _ in range(60):
        # Roots score low, so that the greedy choice mostly has cycles.
        scores = random.normal(size=len(edges)) - (targets < 2) * 1.5
        rows = best_forest(sources, targets, scores)
        assert sorted(rows.tolist()) in forests
        assert scores[rows].sum() == pytest.approx(scores[forests].sum(axis=1).max())


def test_a_forest_with_nested_cycles_is_as_good_as_networkxs():
    random = numpy.random.default_rng(0)
    edges = [
        (source, target)
        for source in range(1, 40)
        for target in {0, *range(max(1, source - 3), min(40, source + 4))} - {source}
    ]
    sources, targets = numpy.array(edges).T
    for _ in range(10):
        scores = random.normal(size=len(edges)).round(1) - (targets == 0) * 4
        rows = best_forest(sources, targets, scores)
        assert networkx.is_arborescence(networkx.DiGraph(zip(targets[rows], sources[rows])))  # fmt: skip
        assert sources[rows].tolist() == list(range(1, 40))
        graph = networkx.DiGraph()
        graph.add_weighted_edges_from(zip(targets, sources, scores + 10))
        best = networkx.maximum_spanning_arborescence(graph).size("weight")
        assert (scores[rows] + 10).sum() == pytest.approx(best)


@pytest.mark.parametrize("text", ["", " ", "\n\n\t\u3000\r\n"])
def test_blank_text(nlp, text):
    doc = nlp(text)
    assert (
        list(doc.spans[UNITS[nlp.lang]]) == list(doc.spans["discourse_markers"]) == []
    )
    assert (doc._.argumentativeness, doc._.arg_relations) == (0.0, [])


def test_half_a_million_characters(nlp):
    text = OPINIONS[nlp.lang] * (500_000 // len(OPINIONS[nlp.lang]) + 1)
    doc = nlp(text)
    units = doc.spans[UNITS[nlp.lang]]
    assert units[-1].end_char == len(text.rstrip())
    assert all(unit.label_ for unit in units)
    assert doc._.argumentativeness > 0.3
    if nlp.lang == "ru":
        assert_sound_graph(doc)
