"""The command that measures a user's model."""

from llm.samples import texts
from llm.stub import completion

from scripts.evaluate.llm import compare, sample, topic_scores
from scripts.topics.evaluate import Row
from spacy_argmine.formats.graph import Edge, Graph, Node
from spacy_argmine.formats.spacy_doc import to_doc


def gold(nlp, text, *labels):
    cut = text.index(".") + 1
    nodes = [Node(0, cut, labels[0]), Node(cut + 1, len(text), labels[1])]
    edges = [Edge(i, 1 - i, "sup") for i in (0, 1) if labels[i] == "pro"]
    attrs = {"kind": "opinion" if edges else "report"}
    return to_doc(Graph(text, text, nodes, edges, attrs=attrs), nlp)


def test_failures_are_counted_and_both_models_get_the_same_texts(load, stub):
    nlp = load(cache=False)
    docs = [gold(nlp, text, "mcl", "pro") for text in texts(4)]
    docs[1] = gold(nlp, docs[1].text, "pro", "mcl")  # so the linker must ask anew
    docs.append(gold(nlp, "Погода была ясной. Люди гуляли в парке.", "neut", "neut"))

    def fault(request):
        is_linkers = "label" in request.data["units"][0]
        return request.holds("номер 1" if is_linkers else "номер 2") and completion("")

    stub.fault = fault
    results = compare(nlp, docs)
    assert (results["documents"], results["failed"]) == (5, 2)
    own, bundled = results["language_model"], results["bundled"]
    assert (
        own["macro_f"] == own["thesis"]["first"] == own["linker"]["right_target"] == 1
    )
    assert own["units"] == bundled["units"] == 6
    assert len(stub.requests) == 5 + 1
    assert [bool(doc._.major_claims) for doc in sample(docs, 1)] == [True, False]


def test_a_model_that_fails_on_everything_gets_no_scores(load, stub):
    nlp = load()
    stub.fault = lambda request: completion("", "length")
    results = compare(nlp, [gold(nlp, texts(1)[0], "mcl", "pro")])
    assert results["failed"] == 1 and "language_model" not in results


def test_topics_are_scored_beside_the_commonest_label(load, stub):
    rows = [
        Row("ru", "Хороший парк.", "парк", "for"),
        Row("ru", "Конечно, дом дорог.", "дом", "against"),
        Row("ru", "Сбой.", "дом", "for"),
    ]
    stub.fault = lambda request: request.holds("Сбой") and completion("")
    scores = topic_scores(load(topics={}, cache=False), rows)
    assert scores == {"pairs": 3, "failed": 1, "macro_f": 1, "always_commonest": 0.3333}
    assert len(stub.requests) == 3
