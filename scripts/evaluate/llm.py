"""Your language model on the real test texts, beside the bundled weights.

    python -m scripts.evaluate.llm ru --llm-url URL --llm-model NAME

The texts are sent to that server. Documents that it fails on are counted, and left
out for both models.
"""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from scripts.data.corpora import CORPORA
from scripts.data.real_texts import real_texts
from scripts.evaluate.bundled import all_scores
from scripts.evaluate.protocols import annotate
from scripts.evaluate.real_text import units
from scripts.topics.evaluate import Row, f_score, held_out_rows, three_labels
from spacy_argmine.annotations import ADUS
from spacy_argmine.cli.options import LlmModel, LlmOption, LlmUrl
from spacy_argmine.errors import ReplyError
from spacy_argmine.models.lexical.features.links import Argument
from spacy_argmine.pipeline.defaults import load
from spacy_argmine.pipeline.units import as_units
from spacy_argmine.runner.language_model import docs_or_causes, parse_llm

KINDS = ("opinion", "report")


def _kind(doc: Doc) -> str:
    return doc.spans[ADUS].attrs["kind"]


def sample(docs: Sequence[Doc], per_kind: int | None) -> list[Doc]:
    shuffled = Random(0).sample(docs, len(docs))
    groups = ([doc for doc in shuffled if _kind(doc) == kind] for kind in KINDS)
    return [doc for group in groups for doc in group[:per_kind]]


def _answered(nlp: Language, docs: list[Doc]) -> tuple[list[Example], list[str]]:
    """The documents whose every request got a valid reply, and why others did not."""
    examples, causes = [], []
    for gold, doc in zip(docs, docs_or_causes(nlp, (gold.text for gold in docs))):
        if isinstance(doc, str):
            causes.append(doc)
        else:
            examples.append(Example(doc, gold))
    # The linker is scored on gold labels. Its answers stay with each Doc.
    linker: Any = nlp.get_pipe("argument_linker")
    arguments = {
        i: Argument(as_units(eg.x, units(eg.y)), [u.label_ for u in units(eg.y)])
        for i, eg in enumerate(examples)
        if eg.y._.major_claims
    }
    with suppress(ReplyError):
        linker.model.predict(list(arguments.values()))
    for i, argument in reversed(arguments.items()):
        try:
            linker.model.predict([argument])
        except ReplyError as error:
            causes.append(str(error))
            del examples[i]
    return examples, causes


def _scores(examples: Sequence[Example], nlp: Language) -> dict[str, Any]:
    scores = all_scores(examples, nlp)
    del scores["thesis"]["among_three"]  # scores of 0 and 1 rank no runners-up
    return scores


def compare(nlp: Language, docs: list[Doc]) -> dict[str, Any]:
    examples, causes = _answered(nlp, docs)
    results: dict[str, Any] = {
        "documents": len(docs),
        "failed": len(causes),
        "causes": sorted(set(causes)),
    }
    golds = [example.reference for example in examples]
    if {_kind(gold) for gold in golds} == set(KINDS):  # the scores need both
        bundled = load(str(nlp.lang), evidence=False)
        results["language_model"] = _scores(examples, nlp)
        results["bundled"] = _scores(annotate(bundled, golds, False), bundled)
    return results


def topic_scores(nlp: Language, rows: Sequence[Row]) -> dict[str, Any]:
    pipe: Any = nlp.get_pipe("topic_stance_classifier")
    docs = [nlp.make_doc(row.text) for row in rows]
    topics = [{"topic": row.claim} for row in rows]
    with suppress(ReplyError):
        pipe.predict(docs, topics)  # side by side; the answers stay with each Doc
    answered, labels = [], []
    for row, doc, topic in zip(rows, docs, topics):
        with suppress(ReplyError):
            labels.append(pipe.predict([doc], [topic])[0].stances["topic"]["label"])
            answered.append(row)
    results: dict[str, Any] = {"pairs": len(rows), "failed": len(rows) - len(answered)}
    if answered:
        commonest = Counter(three_labels(r.gold) for r in answered).most_common(1)[0][0]
        results["macro_f"] = f_score(answered, labels)
        results["always_commonest"] = f_score(answered, [commonest] * len(answered))
    return results


def main(
    lang: str,
    llm_url: LlmUrl = None,
    llm_model: LlmModel = None,
    llm_option: LlmOption = None,
    per_kind: Annotated[
        int | None,
        typer.Option(min=1, help="Only this many opinions, and as many reports."),
    ] = None,
    topics: Annotated[
        bool, typer.Option("--topics", help="Measure sides on held-out topics instead.")
    ] = False,
    corpora: Path = CORPORA,
) -> None:
    try:
        llm = parse_llm(llm_url, llm_model, llm_option or ()) or {}
        nlp = load(lang, llm=llm, topics={} if topics else None)
        if topics and per_kind:
            raise ValueError("--per-kind chooses among documents, not for --topics.")
        if topics:
            results = topic_scores(nlp, [r for r in held_out_rows() if r.lang == lang])
        else:
            results = compare(nlp, sample(real_texts(nlp, "test", corpora), per_kind))
    except (ImportError, OSError, ValueError) as error:
        raise SystemExit(f"Error: {error}") from None
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)
