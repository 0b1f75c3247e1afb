"""Trains the default pipelines, and makes their weights the bundled ones."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from scripts.build_commercial import COMMERCIAL_SUFFIX, COMMERCIAL_WEIGHTS
from scripts.data.real_texts import SOURCES
from scripts.evaluate.protocols import fit
from scripts.train import recipes
from spacy_argmine.lang import default_languages, get_profile
from spacy_argmine.pipeline.defaults import GRADES, load

CLASSIFIER = "adu_stance_classifier"
OWN = "model-written, model-labelled text", "spacy_argmine", "MIT"
NATIVE = (
    "Ru-RSTreebank, with model-labelled stance",
    "Pisarevskaya et al. 2017",
    "CC BY-NC-SA 4.0",
)
ARGKP = "ArgKP-2021", "IBM", "CDLA-Sharing-1.0"

Credit = tuple[str, str, str]  # what, by whom, and on which terms


def weights_folder(lang: str) -> Path:
    return get_profile(lang).folder / "weights"


def write_weights(pipe: Any, folder: Path) -> None:
    path = folder / f"{pipe.model.attrs['bundled']}.msgpack"
    print(f"{path}: {path.write_bytes(pipe.to_bytes()):,} bytes")


def weights_metas() -> dict[Path, dict[str, Any]]:
    """The licence and the credits of the weights in each folder."""

    def meta(langs: list[str], licence: str, *more: Credit) -> dict[str, Any]:
        real = (s for lang in langs for s in SOURCES[lang] if s.split == "train")
        rows = [*((s.kind, s.credit, s.terms) for s in real), OWN, *more]
        sources = [dict(zip(("name", "author", "license"), row)) for row in rows]
        return {"license": licence, "sources": sources}

    free = "CC BY-SA 4.0"
    return {
        weights_folder("ru"): meta(["ru"], "CC BY-NC-SA 4.0", NATIVE),
        weights_folder("zh"): meta(["zh"], free),
        weights_folder("xx"): meta(["ru", "zh"], free, ARGKP),  # those of topics
        COMMERCIAL_WEIGHTS: meta(["ru"], free) | {"name_suffix": COMMERCIAL_SUFFIX},
    }


def write_metas() -> None:
    for folder, meta in weights_metas().items():
        text = json.dumps(meta, ensure_ascii=False, indent=1)
        (folder / "meta.json").write_text(text + "\n", encoding="utf-8")


def bundle(lang: str, optimize: str) -> None:
    nlp = load(lang, optimize=optimize)
    fit(nlp, recipes.training_docs(nlp))
    for _, pipe in nlp.pipeline:
        if hasattr(pipe, "model"):
            write_weights(pipe, weights_folder(lang))
    if lang == "ru":
        with nlp.select_pipes(enable=[CLASSIFIER]):
            fit(nlp, recipes.training_docs(nlp, commercial=True))
        write_weights(nlp.get_pipe(CLASSIFIER), COMMERCIAL_WEIGHTS)


def main(
    lang: Annotated[list[str] | None, typer.Option()] = None,
    optimize: Annotated[list[str] | None, typer.Option()] = None,
) -> None:
    write_metas()
    for code in lang or default_languages():
        for grade in optimize or GRADES:
            bundle(code, grade)


if __name__ == "__main__":
    typer.run(main)
