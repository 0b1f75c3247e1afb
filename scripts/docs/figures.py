"""Refreshes the figures that the README, the docs and the report quote from metrics/.

Such a figure links to its file, with its key as the title, and keeps its own number
of decimals: `[0.85](../metrics/ru_argmicro.json "macro_f")`.
"""

import json
import re
from pathlib import Path
from typing import Any

import srsly

from scripts.build_commercial import COMMERCIAL_SUFFIX

_FIGURE = re.compile(r'\[[\d,]+(?:\.(\d+))?([%×]?)\](\((\S+\.json) "([\w.]+)"\))')
REPORT_ACCURACY = Path("spacy_argmine/report/accuracy.json")
_PIPELINES = {"efficiency": "argmine_sm", "accuracy": "argmine_trf"}
# The metrics of each set of weights, by its language and the end of its name.
_REAL_TEXT = {
    ("ru", ""): "ru_real",
    ("ru", COMMERCIAL_SUFFIX): "ru_commercial",
    ("zh", ""): "zh_real",
}
# Of each language, the set that holds whole texts as people wrote them.
_TOPIC_SETS = {"ru": "topics_ru_comments", "zh": "topics_zh_posts"}


def pages(root: Path = Path()) -> list[Path]:
    return [root / "README.md", *sorted((root / "docs").glob("*.md"))]


def refreshed(page: Path) -> str:
    def figure(match: re.Match[str]) -> str:
        decimals, unit, link, file, keys = match.groups("")
        value: Any = srsly.read_json(page.parent / file)
        for key in keys.split("."):
            value = value[key]
        value *= 100 if unit == "%" else 1
        return f"[{value:,.{len(decimals)}f}{unit}]{link}"

    return _FIGURE.sub(figure, page.read_text(encoding="utf-8"))


def report_accuracy(root: Path = Path()) -> dict[str, dict[str, float]]:
    """What the HTML report says of each bundled pipeline, by the pipeline's name."""

    def read(name: str) -> Any:
        path = root / "metrics" / f"{name}.json"
        return json.loads(path.read_text("utf-8")) if path.exists() else {}

    figures: dict[str, dict[str, float]] = {}
    for (lang, suffix), name in _REAL_TEXT.items():
        real, topics = read(name), read(_TOPIC_SETS[lang])
        for grade, pipeline in _PIPELINES.items():
            own = figures.setdefault(f"{lang}_{pipeline}{suffix}", {})
            if grade in real:
                test = real[grade]["test"]
                own["thesis_first"] = test["thesis"]["first"]
                own["reports_given_a_thesis"] = test["reports_given_a_thesis"]
            if topics:
                own["topic_macro_f"] = topics["macro_f"]
    return figures


def main() -> None:
    REPORT_ACCURACY.write_text(json.dumps(report_accuracy(), indent=2) + "\n", "utf-8")
    for page in pages():
        page.write_text(refreshed(page), encoding="utf-8")


if __name__ == "__main__":
    main()
