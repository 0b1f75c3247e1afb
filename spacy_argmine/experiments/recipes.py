"""What the bundled weights learn from. PersEssays is in none of these."""

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import ADUS
from . import corpora
from .protocols import attrs_of

RUSSIAN_TRANSLATIONS = ("google", "yandex", "promt", "human")
REPORT_LEAD = 4  # sentences


def microtexts(nlp: Language, units: str = "edu") -> list[Doc]:
    """ArgMicro in each of its Russian translations."""
    return [
        doc
        for translation in RUSSIAN_TRANSLATIONS
        for doc in corpora.argmicro(nlp, translation, units)
    ]


def report_leads(docs: list[Doc]) -> list[Doc]:
    """The reports among native documents, cut to their first sentences."""
    leads = []
    for doc in docs:
        if attrs_of(doc)["kind"] == "report":
            units = list(doc.spans[ADUS])[:REPORT_LEAD]
            lead = doc[: units[-1].end].as_doc()
            lead.spans[ADUS] = [
                Span(lead, unit.start, unit.end, unit.label_) for unit in units
            ]
            lead.spans[ADUS].attrs.update(attrs_of(doc))
            leads.append(lead)
    return leads


def stance_docs(nlp: Language, units: str = "edu") -> list[Doc]:
    native = corpora.native(nlp, "train")
    own = corpora.own_texts(nlp)
    return [*microtexts(nlp, units), *native, *report_leads(native), *own]


def paragraph_docs(nlp: Language) -> list[Doc]:
    return [
        *corpora.lcmc_paragraphs(nlp),
        *corpora.lcmc_paragraphs(nlp, extra=True),
        *corpora.own_texts(nlp),
    ]


def own_opinions(nlp: Language) -> list[Doc]:
    """The project's own Russian texts that argue."""
    return [doc for doc in corpora.own_texts(nlp) if doc._.major_claims]


def short_opinions(nlp: Language) -> list[Doc]:
    """Those of `own_opinions` that are about as long as a microtext."""
    return [doc for doc in own_opinions(nlp) if attrs_of(doc)["source"] == "opinions"]
