"""CPU time of `topic_stance_classifier` where a tenth of a collection is on the topic.

Run from the project's folder: python -m benchmarks.topics

It is compared with reading each unit once with the large model. The texts and their
topics are held out from training.
"""

import time
from collections.abc import Callable
from random import Random
from typing import Any

from scripts.data.real_texts import real_texts
from scripts.evaluate.protocols import write_metrics
from scripts.topics.data import real_items, written_items
from spacy_argmine import load
from spacy_argmine.models.topics import Pair
from spacy_argmine.pipeline.topic_passages import unit_passages
from spacy_argmine.pipeline.units import offsets

ARTICLES, SENTENCES = 10, 300
LANG, COMMENTS_ON = "ru", "checkups"


def seconds(job: Callable[..., Any], *arguments: Any) -> float:
    start = time.process_time()
    job(*arguments)
    return time.process_time() - start


def measure(texts: list[str], claims: list[str]) -> dict[str, Any]:
    """Each claim is asked alone, and is the topic of a tenth of the texts."""
    nlp = load(LANG)
    docs = list(nlp.pipe(texts))
    pipe: Any = nlp.add_pipe("topic_stance_classifier")
    pipe.predict([nlp.make_doc(claims[0])], [{"warm-up": claims[0]}])
    units = [
        Pair(passage.text, claims[0])
        for doc in docs
        for unit in doc.spans.get("adus", ())
        for passage in unit_passages(doc, offsets(unit))
    ]
    every_unit = seconds(pipe.model.predict, units)
    times = [seconds(pipe.predict, docs, [{"topic": c}] * len(docs)) for c in claims]
    taken = sum(times) / len(times)
    return {
        "texts": len(texts),
        "units_per_second": round(len(units) / taken, 1),
        "units_per_second_reading_all": round(len(units) / every_unit, 1),
        "times_as_fast": round(every_unit / taken, 2),
    }


def main() -> None:
    random = Random(0)
    items = [i for i in real_items("test") if i.lang == LANG and len(i.text) < 4000]
    articles = random.sample(items, ARTICLES)
    claims = [item.forms["for"][0] for item in articles]
    metrics = {"articles": measure([item.text for item in articles], claims)}

    comments = [i for i in written_items() if i.group == COMMENTS_ON]
    related = [item for item in comments if item.label != "unrelated"][
        : SENTENCES // 10
    ]
    docs = real_texts(load(LANG), "test")
    others = random.sample(
        [u.text for d in docs for u in d.spans["adus"]], 9 * len(related)
    )
    texts = [item.text for item in related] + others
    metrics["sentences"] = measure(texts, related[0].forms["for"][:2])
    write_metrics("topics_speed", metrics)


if __name__ == "__main__":
    main()
