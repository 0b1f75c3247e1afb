"""Stores what this release saves, for every later one to open.

Run it once for each new format version, from tests/: python -m compat.make_fixtures
Never replace the files of a released version. The fine-tuned transformers are stored
as in version 1, whose folder has them.
"""

import contextlib
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import srsly
from compat.stored import results, sample, topic_results
from core.results import OPINIONS, pipeline
from core.test_training import chinese_corpus, russian_corpus
from spacy.tokens import DocBin
from thinc.api import Adam
from topics.models import examples_of

from scripts.data.written_texts import own_texts
from scripts.evaluate.protocols import as_examples, attrs_of, fit
from spacy_argmine import load
from spacy_argmine.errors import FORMAT_VERSION
from spacy_argmine.lang import default_languages

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "tests" / "compat" / f"v{FORMAT_VERSION}"
ANALYZE = sys.executable, "-m", "spacy_argmine", "analyze"
TOPICS = {"tram": "Городу нужен трамвай"}


def default_pipelines():
    """With enough text that each model has all its parts."""
    for lang in default_languages():
        docs = own_texts(spacy.blank(lang), folder=ROOT / "assets" / "own")
        kinds = "opinions", "reports", "remarks" if lang == "zh" else ""
        docs = [doc for doc in docs if attrs_of(doc)["source"] in kinds][::8]
        if lang == "zh":
            yield "zh_accuracy", fit(load(lang, optimize="accuracy"), docs)
        nlp = fit(load(lang), docs)
        yield f"{lang}_default", nlp
        if lang == "ru":
            corrected = russian_corpus(nlp)
            for unit in (unit for doc in corrected for unit in doc.spans["adus"]):
                unit._.stance = {"pro": "opp", "opp": "pro"}.get(
                    unit.label_, unit.label_
                )
            examples = as_examples(nlp, corrected)
            assert nlp.get_pipe("adu_stance_classifier").adapt(examples)
            yield "ru_adapted", nlp


def paper_pipelines():
    for learner, grid in {
        "xgboost": {"n_estimators": [5]},
        "svm": {"C": [1]},
        "bagging": {"n_estimators": [3]},
    }.items():
        model = {"@architectures": "spacy_argmine.FishchevaModel.v1"}
        model |= {"learner": learner, "grid": grid}
        nlp = pipeline("ru", "adu_stance_classifier", model=model)
        yield f"ru_{learner}", fit(nlp, russian_corpus(nlp))
    for method in ("word_ratio", "keywords", "combined"):
        # A pkuseg model would be too large to keep, so these read words between spaces.
        config = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}}
        nlp = spacy.blank("xx", config=config)
        keywords = ["应该"] if method == "keywords" else None
        nlp.add_pipe(
            "paragraph_arg_scorer", config={"method": method, "keywords": keywords}
        )
        yield f"words_{method}", fit(nlp, chinese_corpus(nlp, " "))


def store_topics(folder):
    """A small tuning of the real entailment model, and results of the bundled one."""
    folder.mkdir()
    model = {"@architectures": "spacy_argmine.TopicStanceModel.v1"}
    config = {"model": model | {"layers": 1, "rank": 1}, "finder": None}
    nlp = spacy.blank("ru")
    nlp.add_pipe("topic_stance_classifier", config=config | {"topics": TOPICS})
    examples = examples_of(nlp)
    nlp.initialize(lambda: examples)
    for _ in range(3):
        nlp.update(examples, sgd=Adam(0.01))
    with TemporaryDirectory() as scratch:
        nlp.to_disk(scratch)
        shutil.make_archive(folder / "pipeline", "xztar", scratch)
        text = Path(scratch, "sample.txt")
        text.write_text(sample("ru"), "utf-8")
        topics = [f"--topic={name}={claim}" for name, claim in TOPICS.items()]
        output = folder / "results.jsonl"
        subprocess.run([*ANALYZE, text, *topics, "-o", output], check=True)
    doc = load("ru", topics=TOPICS)(sample("ru"))
    DocBin(docs=[doc]).to_disk(folder / "results.spacy")
    expected = {"pipeline": topic_results(nlp(doc.text)), "docs": topic_results(doc)}
    srsly.write_json(folder / "expected.json", expected, indent=0)


def main():
    FOLDER.mkdir()
    expected = {}
    with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, nlp in (
            *default_pipelines(),
            *paper_pipelines(),
        ):
            nlp.to_disk(Path(scratch, name))
            shutil.make_archive(FOLDER / name, "xztar", Path(scratch, name))
            expected[name] = results(nlp(sample(nlp.lang)))
    docs = [load(lang)(text) for lang, text in OPINIONS.items()]
    DocBin(docs=docs).to_disk(FOLDER / "results.spacy")
    expected["results.spacy"] = [results(doc) for doc in docs]
    srsly.write_json(FOLDER / "expected.json", expected, indent=0)
    inputs = ["examples/ru.txt", "examples/zh.txt"]
    command = [*ANALYZE, *inputs, "-o", FOLDER / "results.jsonl"]
    subprocess.run(command, cwd=ROOT, check=True)
    store_topics(FOLDER / "topics")


if __name__ == "__main__":
    main()
