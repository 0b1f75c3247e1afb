"""What the bundled weights learn from. ArgMicro, PersEssays and LCMC are in none."""

from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from scripts.data import corpora
from scripts.data.real_texts import real_texts
from scripts.data.written_texts import own_texts
from scripts.evaluate.protocols import annotate, attrs_of, blank_pipeline, fit
from spacy_argmine.annotations import ADUS, PARAGRAPHS
from spacy_argmine.pipeline.scoring import align_units, overlapping_labels
from spacy_argmine.pipeline.units import make_spans
from spacy_argmine.text.indexed import indexed_text
from spacy_argmine.text.segment import paragraphs

RUSSIAN_TRANSLATIONS = ("google", "yandex", "promt", "human")
# Beside a real text. In Chinese, ours are the only editorials and school essays.
OWN_WEIGHT = {"ru": 0.5, "zh": 1.0}
REPORT_LEAD = 4  # sentences


def microtexts(nlp: Language, units: str = "edu") -> list[Doc]:
    """ArgMicro in each of its Russian translations."""
    return [
        doc
        for translation in RUSSIAN_TRANSLATIONS
        for doc in corpora.argmicro(nlp, translation, units)
    ]


def _excerpt(doc: Doc, first: int, stop: int) -> Doc:
    """Some units of a text as a text of their own, without relations."""
    units = list(doc.spans[ADUS])[first:stop]
    shift = units[0].start
    part = doc[shift : units[-1].end].as_doc()
    part.spans[ADUS] = [
        Span(part, unit.start - shift, unit.end - shift, unit.label_) for unit in units
    ]
    part.spans[ADUS].attrs.update(attrs_of(doc), relations=[], segmented=False)
    return part


def report_leads(docs: list[Doc]) -> list[Doc]:
    """The reports among real documents, cut to their first sentences."""
    reports = [
        doc
        for doc in docs
        if attrs_of(doc)["kind"] == "report" and len(doc.spans[ADUS]) > 2 * REPORT_LEAD
    ]
    return [_excerpt(doc, 0, REPORT_LEAD) for doc in reports]


def brief_opinions(docs: list[Doc]) -> list[Doc]:
    """Short opinions cut to their thesis, by turns alone and with the reason after it.

    Otherwise every text of one or two units in the training data would be a report.
    """
    excerpts = []
    for number, doc in enumerate(
        d for d in docs if attrs_of(d)["source"] == "opinions"
    ):
        units = list(doc.spans[ADUS])
        labels = [unit.label_ for unit in units]
        first = labels.index("mcl")
        stop = first + 1 + (number % 2 and labels[first + 1 : first + 2] == ["pro"])
        if not units[first].text[0].islower() and units[stop - 1].text[-1] in ".!。！":
            excerpts.append(_excerpt(doc, first, stop))
    return excerpts


def cut_versions(segmenter: Language, docs: list[Doc]) -> list[Doc]:
    """Texts with whole sentences as units again, cut as the segmenter cuts them.

    The corpora cut only sentences that argue. Without these versions, the classifier
    would take every cut in a report for a sign of argument.
    """
    whole = [doc for doc in docs if any(u.label_ == "neut" for u in doc.spans[ADUS])]
    versions = []
    for example in annotate(segmenter, whole, gold_units=False):
        gold, doc = list(example.reference.spans[ADUS]), example.predicted
        units = list(doc.spans[ADUS])
        if len(units) > len(gold):
            for unit, label in zip(units, overlapping_labels(units, gold)):
                unit.label_ = label
            for before, unit in pairwise(units):
                # In "Although this, that" the first part is not the thesis.
                if before.label_ == unit.label_ == "mcl":
                    before.label_ = ""
            attrs = attrs_of(example.reference) | {"relations": [], "segmented": False}
            doc.spans[ADUS] = SpanGroup(doc, name=ADUS, spans=units, attrs=attrs)
            versions.append(doc)
    return versions


def label_paragraphs(doc: Doc) -> None:
    """A paragraph argues if it holds a thesis, or a reason that is no mere example."""
    units = list(doc.spans[ADUS])
    examples = {r["source"] for r in doc._.arg_relations if r["type"] == "exa"}
    spans = make_spans(doc, paragraphs(indexed_text(doc)))
    for span, inside in zip(spans, align_units(spans, units)):
        if any(units[i].label_ != "neut" and i not in examples for i in inside):
            span.label_ = "argumentative"
        elif examples & set(inside) or not doc._.major_claims:
            span.label_ = "non_argumentative"
    attrs = {"doc_id": attrs_of(doc)["doc_id"]}
    doc.spans[PARAGRAPHS] = SpanGroup(doc, name=PARAGRAPHS, spans=spans, attrs=attrs)


def training_docs(nlp: Language, commercial: bool = False) -> list[Doc]:
    """For all components, each of which takes the spans under its own key.

    Only the Russian stance classifier learns from text that rules out commercial use,
    since that has sentence labels and nothing else. `commercial` leaves it out.
    """
    real = real_texts(nlp, "train")
    if nlp.lang == "ru" and not commercial:
        real += corpora.native(nlp, "train")
    own = own_texts(nlp)
    for doc in own:
        attrs_of(doc)["weight"] = OWN_WEIGHT[str(nlp.lang)]
        if nlp.lang == "zh" and PARAGRAPHS not in doc.spans:
            label_paragraphs(doc)
    with_units = [doc for doc in real + own if ADUS in doc.spans]
    segmenter = fit(blank_pipeline(str(nlp.lang), "adu_segmenter"), with_units)
    leads = report_leads(real)
    return [
        *real,
        *own,
        *leads,
        *brief_opinions(own),
        *cut_versions(segmenter, with_units),
    ]


def short_opinions(nlp: Language) -> list[Doc]:
    """The project's own opinions that are about as long as a microtext."""
    docs = own_texts(nlp)
    return [doc for doc in docs if attrs_of(doc)["source"] == "opinions"]
