"""Annotated files to training data, with an account of what was changed."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..annotations import ADUS, PARAGRAPHS
from ..formats.graph import CONTEXT, Graph, Node, default_key, key_of
from ..formats.spacy_doc import annotate, annotate_stances, tokenize
from ..lang import get_profile
from ..text.normalize import Bounds, NormalText
from ..text.segment import paragraphs
from ..text.snapping import snap_spans
from .account import Report, raise_errors
from .annotated_files import Reader

_NEUTRAL = {ADUS: "neut", PARAGRAPHS: "non_argumentative"}
# In these formats' own corpora, whatever is not marked does not argue.
_MARKED_IN_FULL = ("arggraph", "brat")
_DISAGREEMENT = "Labels that disagree with the relations, kept"
# A model that learns from these takes a full stop for the sign of a neutral unit.
_BARE = "Units that leave out part of their sentence (to train on them, add --widen)"
_CLOSING = re.compile(r"[^\w\s«“„‘「『《（(\[]*")


def convert(
    inputs: Iterable[Path],
    reader: Reader,
    unmarked: str | None = None,
    widen: bool = False,
) -> tuple[DocBin, Report]:
    """All the documents, or else an error about every one that is faulty."""
    lang = reader.lang or "xx"
    nlp = _blank(lang)
    unmarked = unmarked or ("neut" if reader.format in _MARKED_IN_FULL else CONTEXT)
    report, docs = Report(), DocBin()
    graphs: list[Graph] = []
    errors: list[Exception] = []
    for file in reader.find(inputs, report.note):
        try:
            graphs += reader.read(file, report.note)
        except ValueError as error:
            errors.append(error)
    if reader.format == "brat":
        _share_key(graphs, lang)
    for graph in graphs:
        if graph.lang and graph.lang != reader.lang:
            where = graph.where(f"id {graph.id}")
            report.note("Documents in another language, left out", where)
            continue
        if not graph.layers() and not (graph.stances and graph.text):
            report.note("Documents with no units, left out", graph.where(graph.id))
            continue
        try:
            docs.add(training_doc(graph, nlp, unmarked, widen, report))
        except ValueError as error:
            errors.append(error)
    raise_errors(errors)
    if not len(docs):
        langs = ", ".join(sorted({repr(graph.lang) for graph in graphs}))
        raise ValueError(
            f"No document is in '{reader.lang}'; their 'lang' is {langs}. Correct that or --lang."
            if any(graph.lang not in (None, lang) for graph in graphs)
            else "The input holds no documents."
        )
    report.note_unused(reader.rename)
    report.documents = len(docs)
    return docs, report


def _blank(lang: str) -> Language:
    try:
        language = spacy.util.get_lang_class(lang)
    except ImportError:
        raise ValueError(
            f"spaCy has no language '{lang}'. Give a code such as ru, zh or en, "
            "or xx for any other."
        ) from None
    nlp = language.from_config()
    nlp.max_length = 2**30  # the limit guards parsers, and here is only a tokenizer
    return nlp


def _share_key(graphs: list[Graph], lang: str) -> None:
    """A brat document with no labels has the same kind of units as the others."""
    keys = [key_of(node.label for node in graph.nodes) for graph in graphs]
    usual = default_key(lang)
    if usual not in keys:
        usual = next(filter(None, keys), usual)
    for graph, key in zip(graphs, keys):
        graph.key = key or usual
        if graph.key != usual:
            graph.note("", f"Documents with {graph.key} instead of {usual}, kept")


def training_doc(
    graph: Graph, nlp: Language, unmarked: str, widen: bool, report: Report
) -> Doc:
    try:
        doc = tokenize(graph, nlp)
    except UnicodeError:
        raise graph.error("", "the text has half of a surrogate pair.") from None
    for layer in graph.layers():
        _add_units(doc, layer, unmarked, widen, report)
    report.take_notes(graph)
    report.stances.update((graph.stances or {}).values())
    return annotate_stances(doc, graph)


def _add_units(
    doc: Doc, graph: Graph, unmarked: str, widen: bool, report: Report
) -> None:
    graph.check(more_labels=(CONTEXT,))
    if not graph.nodes:
        graph.note("", "Documents with nothing marked")
    text = NormalText(graph.text, doc.lang_)
    pieces = (
        paragraphs(text)
        if graph.key == PARAGRAPHS
        else get_profile(doc.lang_).sentences(text)
    )
    for i, (start, end) in _widened(graph, pieces).items():
        node = graph.nodes[i]
        if graph.text[start:end].strip() != graph.text_of(node).strip():
            graph.note(node, "Units widened" if widen else _BARE)
            if widen:
                graph.nodes[i] = node._replace(start=start, end=end)
    graph.nodes += _unmarked_units(graph, doc, pieces)
    nodes = sorted(graph.nodes)
    label = _NEUTRAL[graph.key] if unmarked == "neut" else CONTEXT
    for i, node in enumerate(graph.nodes):
        if not node.label:
            graph.note(node, f"Unmarked units, made {label}")
        final = node.label or label
        report.labels[final] += 1
        graph.nodes[i] = node._replace(label="" if final == CONTEXT else final)
    annotate(doc, graph)
    for node, span in zip(nodes, doc.spans[graph.key]):
        if node[:2] != (span.start_char, span.end_char):
            graph.note(node, "Units snapped to token boundaries")
    if graph.edges:
        report.relations.update(edge.type for edge in graph.edges)
        for fault in graph.scheme_faults():
            report.note(_DISAGREEMENT, str(fault))


def _widened(graph: Graph, pieces: list[Bounds]) -> dict[int, Bounds]:
    """Each unit with the rest of its sentence or paragraph, as the pipeline cuts them.

    Between two units, punctuation closes the first and words introduce the second.
    """
    starts = [start for start, _ in pieces]
    order = sorted(range(len(graph.nodes)), key=graph.nodes.__getitem__)
    limits = [graph.nodes[i].start for i in order[1:]] + [len(graph.text)]
    widened, free = {}, 0
    for i, limit in zip(order, limits):
        start, end = graph.nodes[i][:2]
        marked = graph.text[start:end]
        start, end = end - len(marked.lstrip()), start + len(marked.rstrip())
        first, last = (bisect_right(starts, at) - 1 for at in (start, end - 1))
        if first >= 0:
            start = min(start, max(free, starts[first]))
        if last >= 0 and pieces[last][1] <= limit:
            end = max(end, pieces[last][1])
        elif closing := _CLOSING.match(graph.text, end, limit):
            end = closing.end()
        widened[i] = end - len(graph.text[start:end].lstrip()), end
        free = end
    return widened


def _unmarked_units(graph: Graph, doc: Doc, pieces: list[Bounds]) -> list[Node]:
    """The sentences, or paragraphs, that no unit touches."""
    marked, bounds = bytearray(len(graph.text)), [node[:2] for node in graph.nodes]
    for start, end in bounds:
        marked[start:end] = b"\1" * (end - start)
    untouched = [(start, end) for start, end in pieces if not any(marked[start:end])]
    # A token can run on from one sentence into the next. The marked units keep theirs.
    spans = snap_spans(doc, [*bounds, *untouched])[len(bounds) :]
    offsets = ((span.start_char, span.end_char) for span in filter(None, spans))
    return [Node(start, end, "", f"characters {start}-{end}") for start, end in offsets]
