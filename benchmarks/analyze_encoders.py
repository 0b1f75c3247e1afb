"""Time and peak memory of `analyze` with the accuracy grade, and with a topic.

Run from the project's folder, with the transformers extra and nothing else running:

    python -m benchmarks.analyze_encoders

Every run is a new process with one thread. The samples are small, since these models
are slow, so the cost of a collection is reckoned without that of starting.
"""

import json
import os
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.analyze import CORPORA, PARAGRAPHS, articles, in_new_process, run

ARTICLES, COMMENTS, COLLECTION = 20, 150, 100_000
ACCURACY = "--optimize", "accuracy"
TOPIC = "--topic", "Парковка в центре должна быть платной"


def write_inputs(folder: Path) -> None:
    from scripts.topics.data import written_items

    texts = {
        lang: list(islice(articles(read(CORPORA)), ARTICLES))
        for lang, read in PARAGRAPHS.items()
    }
    own = [item.text for item in written_items() if item.group == "parking"]
    # Numbered, since a text that comes again is read once.
    comments = [f"{own[i % len(own)]} {i}" for i in range(COMMENTS)]
    for name, rows in {
        "accuracy_start": [own[0][:100] for own in texts.values()],
        "accuracy_articles": [text for own in texts.values() for text in own],
        "topic_start": comments[:1],
        "topic_articles": texts["ru"],
        "topic_comments": comments,
    }.items():
        lines = (json.dumps({"text": row}) + "\n" for row in rows)
        (folder / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")


def measure(folder: Path) -> dict[str, Any]:
    (folder / "results").mkdir()
    python, runs = Path(sys.executable), {}
    for kind, options, names in (
        ("accuracy", ACCURACY, ["accuracy_articles"]),
        ("topic", TOPIC, ["topic_articles", "topic_comments"]),
    ):
        runs[f"{kind}_start"] = start = run(python, folder, f"{kind}_start", 1, options)
        for name in names:
            cost = run(python, folder, name, 1, options)
            seconds = (cost["cpu_seconds"] - start["cpu_seconds"]) / cost["analysed"]
            runs[name] = cost | {
                "documents_per_second": round(1 / seconds, 1),
                "core_hours": round(COLLECTION * seconds / 3600, 1),
            }
    return runs


def main() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    with TemporaryDirectory() as name:
        in_new_process(write_inputs, Path(name))
        text = json.dumps(measure(Path(name)), indent=2)
    Path("metrics/speed_analyze_encoders.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
