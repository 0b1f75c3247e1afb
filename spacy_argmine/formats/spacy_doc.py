"""A graph as a spaCy Doc, to train on."""

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ..annotations import ADUS
from ..text.snapping import snap_spans
from ..topic_annotations import store_topics, store_unit_topics
from .graph import Graph


def tokenize(graph: Graph, nlp: Language) -> Doc:
    if not graph.tokens:
        return nlp.make_doc(graph.text)
    return Doc(nlp.vocab, spaces=[False] * len(graph.tokens["words"]), **graph.tokens)


def to_doc(graph: Graph, nlp: Language) -> Doc:
    """A training Doc. Its units are in the order of the text, snapped to tokens."""
    doc = tokenize(graph, nlp)
    for layer in graph.layers():
        annotate(doc, layer)
    return annotate_stances(doc, graph)


def annotate_stances(doc: Doc, graph: Graph) -> Doc:
    """The document's own, to its topics."""
    if graph.stances:
        store_topics(doc, graph.stances, graph.claims)
    return doc


def annotate(doc: Doc, graph: Graph) -> Doc:
    graph.check()
    order = sorted(range(len(graph.nodes)), key=graph.nodes.__getitem__)
    nodes = [graph.nodes[i] for i in order]
    spans = []
    for node, span in zip(nodes, snap_spans(doc, [node[:2] for node in nodes])):
        if span is None:
            raise graph.error(
                node, "the unit lies inside the last token of the one before it."
            )
        span.label_ = node.label
        spans.append(span)
    attrs = {"doc_id": graph.id, **graph.attrs}
    if graph.topic is not None:
        attrs["topic"] = graph.topic
    if graph.edges is not None:
        index = {old: new for new, old in enumerate(order)}
        attrs["relations"] = [
            {"source": index[source], "target": index[target], "type": type_, "score": score}
            for source, target, type_, score, _ in graph.edges
        ]  # fmt: skip
    doc.spans[graph.key] = SpanGroup(doc, name=graph.key, spans=spans, attrs=attrs)
    if graph.key == ADUS and any(node.topics for node in nodes):
        store_unit_topics(doc, [dict(node.topics or ()) for node in nodes])
    return doc
