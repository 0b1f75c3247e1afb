"""The `argument_linker` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import Doc, SpanGroup
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..annotations import ADUS, RELATION_TYPES, STANCE_LABELS, Relation, store_relations
from ..models.lexical.features.links import Argument
from ..text.indexed import Units
from .base import ArgminePipe
from .units import as_units, given_spans, text_order

_STANCES = {get_string_id(label): label for label in STANCE_LABELS}


class Linker(ArgminePipe):
    """Links labelled units into trees whose roots are the major claims."""

    training_config = "{lang}_graph"
    task = "relations", RELATION_TYPES

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, spans_key=spans_key, scorer=scorer)

    def _argument(self, doc: Doc) -> tuple[Argument, list[int]]:
        """The units in the order of the text, and each one's index in its group."""
        key = self.spans_key
        spans = given_spans(doc, key) if key in doc.spans else []
        order = text_order(spans)
        labels = [_STANCES.get(spans[i].label, "") for i in order]
        if key not in doc.spans or "" in labels:
            raise ValueError(
                f"'{self.name}' needs units labelled {', '.join(STANCE_LABELS)} under "
                f"doc.spans['{key}']. Add 'adu_stance_classifier' before it; with "
                "labels of your own, leave the linker out."
            )
        return Argument(as_units(doc, spans), _rooted(labels)), order

    def predict(self, docs: Iterable[Doc]) -> list[list[Relation]]:
        found = list(map(self._argument, docs))
        self.require_weights()
        relations = self.model.predict([argument for argument, _ in found])
        return [_renumber(links, order) for links, (_, order) in zip(relations, found)]

    def set_annotations(
        self, docs: Iterable[Doc], scores: list[list[Relation]]
    ) -> None:
        for doc, relations in zip(docs, scores):
            store_relations(doc, self.spans_key, relations)

    def training_data(
        self, examples: Sequence[Example]
    ) -> tuple[Any, Any, list[str]] | None:
        X, Y = [], []
        for example in examples:
            group = example.reference.spans.get(self.spans_key)
            if group is None or not group.attrs.get("relations"):
                continue
            _check_relations(group)
            spans = given_spans(example.reference, self.spans_key)
            order = text_order(spans)
            units = Units(example.predicted, as_units(example.reference, spans).bounds)
            X.append(Argument(units, [spans[i].label_ or "neut" for i in order]))
            ranks = sorted(range(len(order)), key=order.__getitem__)
            Y.append(_renumber(group.attrs["relations"], ranks))
        return (X, Y, list(RELATION_TYPES)) if X else None


def _rooted(labels: list[str]) -> list[str]:
    """Where units argue but none is the thesis, the first pro stands in for it."""
    if "mcl" in labels or set(labels) <= {"neut"}:
        return labels
    if "pro" not in labels:
        labels = ["pro" if label == "opp" else label for label in labels]
    root = labels.index("pro")
    return [*labels[:root], "mcl", *labels[root + 1 :]]


def _renumber(relations: Iterable[Relation], numbers: Sequence[int]) -> list[Relation]:
    renumbered = [
        Relation(
            source=numbers[relation["source"]],
            target=numbers[relation["target"]],
            type=relation["type"],
            score=relation.get("score", 1.0),
        )
        for relation in relations
    ]
    return sorted(renumbered, key=lambda relation: relation["source"])


def _check_relations(group: SpanGroup) -> None:
    for relation in group.attrs["relations"]:
        ends = relation.get("source"), relation.get("target")
        if (
            relation.get("type") not in RELATION_TYPES
            or any(end not in range(len(group)) for end in ends)
            or ends[0] == ends[1]
        ):
            raise ValueError(
                f"Bad gold relation {relation} in the text that begins "
                f"{group.doc.text[:40]!r}. It needs the indices of two of its "
                f"{len(group)} units, and a type out of {', '.join(RELATION_TYPES)}."
            )


@Language.factory(
    "argument_linker",
    requires=["doc.spans", "span._.stance"],
    assigns=["doc._.arg_relations"],
    default_config={
        "model": {"@architectures": "spacy_argmine.LinkerModel.v1"},
        "spans_key": ADUS,
        "scorer": {"@scorers": "spacy_argmine.linker_scorer.v1"},
    },
    default_score_weights={"arg_uas": 0.5, "arg_las": 0.5},
)
def make_linker(
    nlp: Language, name: str, model: Model, spans_key: str, scorer: Callable | None
) -> Linker:
    return Linker(nlp.vocab, model, name, spans_key=spans_key, scorer=scorer)
