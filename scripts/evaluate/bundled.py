"""The bundled weights of both grades on real text that they have not learned from."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from scripts.build_commercial import COMMERCIAL_WEIGHTS
from scripts.data import corpora
from scripts.data.real_texts import real_texts
from scripts.evaluate.protocols import (
    annotate,
    outcomes,
    pro_against_opp,
    summarize,
    write_metrics,
)
from scripts.evaluate.real_text import (
    beside_majority,
    document_scores,
    share,
    target_scores,
    units,
)
from scripts.train.bundle import CLASSIFIER
from spacy_argmine.annotations import PARAGRAPHS
from spacy_argmine.pipeline.defaults import GRADES, load
from spacy_argmine.pipeline.scoring import align_units, overlapping_labels


def paragraph_scores(examples: Sequence[Example]) -> dict[str, float]:
    """The paragraphs' labels, and how often the units' labels contradict them."""
    pairs: list[tuple[str, str]] = []
    contradictions = []
    for example in examples:
        gold, found = (list(d.spans[PARAGRAPHS]) for d in (example.y, example.x))
        pairs += zip((span.label_ for span in gold), overlapping_labels(gold, found))
        adus = units(example.x)
        for paragraph, inside in zip(found, align_units(found, adus)):
            labels = {adus[i].label_ for i in inside}
            argues = paragraph.label_ == "argumentative"
            # A paragraph of examples has pro units and doesn't argue: that is no clash.
            contradictions.append(labels <= {"neut"} if argues else "mcl" in labels)
    return beside_majority(pairs) | {"contradicted": share(contradictions)}


def all_scores(examples: Sequence[Example], nlp: Language) -> dict[str, Any]:
    scores = document_scores(examples) | {"linker": target_scores(examples, nlp)}
    if PARAGRAPHS in examples[0].reference.spans:
        scores["paragraphs"] = paragraph_scores(examples)
    return scores


def held_out_scores(nlp: Language, docs: list[Doc]) -> dict[str, Any]:
    return all_scores(annotate(nlp, docs, gold_units=False), nlp)


def russian_scores(nlp: Language) -> dict[str, Any]:
    microtexts = pro_against_opp(outcomes(nlp, corpora.argmicro(nlp)))
    return {
        "dev": document_scores(annotate(nlp, corpora.native(nlp, "dev"), False)),
        "test": held_out_scores(nlp, real_texts(nlp, "test")),
        "argmicro": summarize(microtexts),
    }


def chinese_scores(nlp: Language) -> dict[str, Any]:
    return {"test": held_out_scores(nlp, real_texts(nlp, "test"))}


def commercial(optimize: str) -> Language:
    """The Russian pipeline as the build for commercial use has it."""
    nlp = load("ru", evidence=False, optimize=optimize)
    classifier: Any = nlp.get_pipe(CLASSIFIER)
    path = COMMERCIAL_WEIGHTS / f"{classifier.model.attrs['bundled']}.msgpack"
    classifier.from_bytes(path.read_bytes())
    return nlp


def main() -> None:
    for lang, scores in ("ru", russian_scores), ("zh", chinese_scores):
        metrics = {g: scores(load(lang, evidence=False, optimize=g)) for g in GRADES}
        write_metrics(f"{lang}_real", metrics)
    write_metrics("ru_commercial", {g: russian_scores(commercial(g)) for g in GRADES})


if __name__ == "__main__":
    main()
