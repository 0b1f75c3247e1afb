"""Time and peak memory of `spacy-argmine analyze` on real text.

Run from the project's folder, on Linux or macOS, with nothing else running:

    python -m benchmarks.analyze

Every run is a new process. They use a new environment with the base install, since
spaCy imports PyTorch wherever it finds it.
"""

import argparse
import json
import multiprocessing
import os
import platform
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from filecmp import cmp
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from benchmarks.startup import environment

CORPORA = Path("assets/corpora")
ARTICLE_CHARS = 2_500
ROWS, ROW_CHARS = 20_000, 200
ARCHIVE = 100_000_000  # articles
# The command, printing the CPU time that it spends in the tokenizer and the components.
TIMED = """
import atexit, time
from spacy.language import Language
from spacy_argmine.cli import main

def timed(method):
    def run(*args, **kwargs):
        global inside
        before, started = inside, time.process_time()
        result = method(*args, **kwargs)
        inside = before + time.process_time() - started
        return result
    return run

inside, pipe = 0.0, Language.pipe
Language.pipe = timed(lambda *args, **kwargs: iter(list(pipe(*args, **kwargs))))
Language.make_doc = timed(Language.make_doc)
atexit.register(lambda: print(inside))
main()
"""


def in_new_process(function: Callable[..., Any], *args: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def russian_paragraphs(corpora: Path) -> Iterator[str]:
    from spacy_argmine.formats.xml import parse_xml

    with ZipFile(corpora / "rurstb_rs3.zip") as archive:
        for name in sorted(n for n in archive.namelist() if n.endswith(".rs3")):
            root = parse_xml(archive.read(name), name, "rst", "utf-8")
            text = " ".join(segment.text or "" for segment in root.iter("segment"))
            for paragraph in re.sub("IMG-TXT|IMG", "", text).split("<P>"):
                yield " ".join(paragraph.split())


def chinese_paragraphs(corpora: Path) -> Iterator[str]:
    from spacy_argmine.formats import lcmc

    for path in sorted(corpora.glob("LCMC_*.XML")):
        for paragraph in lcmc.read(path.read_bytes(), str(path), "utf-8"):
            yield paragraph.text


PARAGRAPHS = {"ru": russian_paragraphs, "zh": chinese_paragraphs}


def articles(paragraphs: Iterable[str]) -> Iterator[str]:
    """Runs of whole paragraphs, each about as long as a newspaper article."""
    text = ""
    for paragraph in filter(None, paragraphs):
        text += paragraph + "\n"
        if len(text) >= ARTICLE_CHARS:
            yield text
            text = ""


def write_inputs(folder: Path) -> dict[str, Any]:
    """Each run's input, and its size."""
    texts = {lang: list(articles(read(CORPORA))) for lang, read in PARAGRAPHS.items()}
    every = [text for lang in texts for text in texts[lang]]
    lines = [line[:ROW_CHARS] for text in every for line in text.splitlines()]
    for mixed in every, lines:
        random.Random(0).shuffle(mixed)
    inputs = {
        "start_up": [texts[lang][0][:100] for lang in texts],
        "articles": every,
        "rows": list(islice(cycle(lines), ROWS)),
    }
    from spacy_argmine.readers.limits import MAX_DOCUMENT_CHARS

    for lang in texts:
        book = "".join(texts[lang])
        inputs[f"longest_{lang}"] = ["".join(islice(cycle(book), MAX_DOCUMENT_CHARS))]
    for name, rows in inputs.items():
        with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(json.dumps({"text": row}) + "\n" for row in rows)
    return {
        name: {"documents": len(rows), "characters": sum(map(len, rows))}
        for name, rows in inputs.items()
    }


def run(
    python: Path,
    folder: Path,
    name: str,
    n_process: int = 1,
    options: Iterable[str] = (),
) -> dict[str, float]:
    output = folder / "results" / f"{name}-{n_process}.jsonl"
    command = ["analyze", folder / f"{name}.jsonl", "-o", output, *options]
    with subprocess.Popen(
        [python, "-I", "-c", TIMED, *command, "--n-process", str(n_process)],
        stdout=subprocess.PIPE,
    ) as process:
        _, _, usage = os.wait4(process.pid, 0)
        inside = float(process.communicate()[0])
    # The corpora have a few lines in other languages, so the status may be 1.
    if not output.exists():
        sys.exit(f"analyze failed on the {name}.")
    seconds = usage.ru_utime + usage.ru_stime
    unit = 1 if sys.platform == "darwin" else 1024
    # In blocks, since the next child's peak memory starts from this process's.
    with output.open("rb") as file:
        blocks = iter(lambda: file.read(2**20), b"")
        cost = {
            "analysed": sum(block.count(b"\n") for block in blocks),
            "cpu_seconds": round(seconds, 1),
            "peak_mb": round(usage.ru_maxrss * unit / 1e6),  # of the largest process
            "output_mb": round(output.stat().st_size / 1e6, 1),
        }
    if n_process == 1:
        cost["share_outside_pipeline"] = round(1 - inside / seconds, 2)
    print(name, cost, flush=True)
    return cost


def measure(python: Path, folder: Path, sizes: dict[str, Any]) -> dict[str, Any]:
    (results := folder / "results").mkdir()
    runs = {name: size | run(python, folder, name) for name, size in sizes.items()}
    runs["two_processes"] = run(python, folder, "articles", n_process=2)
    if not cmp(results / "articles-1.jsonl", results / "articles-2.jsonl", False):
        sys.exit("--n-process 2 wrote another result than one process.")
    own = runs["articles"]
    seconds = (own["cpu_seconds"] - runs["start_up"]["cpu_seconds"]) / own["documents"]
    return runs | {
        "archive": {
            "characters_per_article": round(own["characters"] / own["documents"]),
            "articles_per_second": round(1 / seconds),
            "core_hours": round(ARCHIVE * seconds / 3600),
            "terabytes": round(ARCHIVE * own["output_mb"] / own["documents"] / 1e6, 1),
        },
        "machine": {
            "platform": f"{platform.system()} {platform.machine()}",
            "cores": os.cpu_count(),
            "python": platform.python_version(),
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", type=Path, help="of an environment with the plugin")
    args = parser.parse_args()
    for name in ("rurstb_rs3.zip", "LCMC_A.XML"):
        if not (CORPORA / name).is_file():
            sys.exit(f"{CORPORA / name} is missing. Run `spacy project assets`.")
    with TemporaryDirectory() as name:
        folder = Path(name)
        # A child's peak memory starts from its parent's, so this process stays small.
        sizes = in_new_process(write_inputs, folder)
        python = args.python or environment(folder / "environment", plugin=True)
        text = json.dumps(measure(python, folder, sizes), indent=2)
    Path("metrics/speed_analyze.json").write_text(text + "\n", encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
