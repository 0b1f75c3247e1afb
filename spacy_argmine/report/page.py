"""The HTML report, and one document's view for notebooks."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, TextIO
from uuid import uuid4

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from spacy.tokens import Doc

from ..about import __version__
from ..collection.trends import SMALL_GROUP
from ..own_labels import THESES
from ..record import UNIT_KINDS, Record, to_record
from .document import Reading, label_styles
from .entry import detail, hundredths
from .words import Words, percent

# HTML drops or can't encode these. Each gives way to one character, so that the
# page's script can still count offsets.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Html(str):
    """HTML that displays itself in Jupyter."""

    def _repr_html_(self) -> str:
        return str(self)


def write_report(records: Iterable[Record], stream: TextIO, lang: str = "en") -> None:
    """Write one self-contained page about all the documents, worded in `lang`."""
    from . import charts, summary
    from .accuracy import accuracy_line
    from .contents import Contents

    words = Words(lang)
    contents = Contents(records)
    questions = contents.trends.topics or contents.trends.languages
    page = _generate(
        "report.html",
        words=words,
        styles=contents.styles,
        contents=contents,
        answers=[summary.Answer(contents, question, words) for question in questions],
        accuracy=accuracy_line(contents.models, bool(contents.trends.topics), words),
        charts=charts,
        summary=summary,
    )
    stream.writelines(page)


def render(doc: Doc, lang: str = "en") -> Html:
    """An analysed document as HTML, as the report shows it, worded in `lang`.

    The result is a string that displays itself in Jupyter. It carries its own
    styles and script, which leave the rest of a page alone.
    """
    if not isinstance(doc, Doc):
        raise TypeError(
            f"render takes one Doc, not a {type(doc).__name__}. Call render(nlp(text))."
        )
    record = to_record(doc, evidence=True)
    if not record.keys() & {*UNIT_KINDS, "markers", "topics"}:
        raise ValueError(
            "This Doc has no results to show. Make it with a pipeline such as "
            "spacy_argmine.load('ru') or spacy_argmine.load('zh')."
        )
    reading = Reading(record)
    # With the labels that were only scored, a model's outputs share their colours.
    labels = [label for unit in reading.units for label in (unit.label, *unit.scores)]
    page = _generate(
        "notebook.html",
        words=Words(lang),
        styles=label_styles(labels),
        record=record,
        reading=reading,
        scope=f"am{uuid4().hex[:8]}",
    )
    return Html("".join(page))


def _generate(template: str, **context: Any) -> Iterator[str]:
    for chunk in _environment().get_template(template).generate(context):
        yield _UNPRINTABLE.sub(lambda m: " " if m[0].isspace() else "\ufffd", chunk)


def _assets(folder: str, *names: str) -> Markup:
    """Style sheets or scripts, one after another, so that they share one scope."""
    root = files(__package__) / folder
    return Markup("".join((root / name).read_text("utf-8") for name in names))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("spacy_argmine.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "separators": (",", ":"),
    }
    environment.filters["percent"] = percent
    environment.filters["month"] = lambda month, words: words.month(month)
    environment.filters["score"] = lambda p: f"{(hundredths(p) or 0) / 100:.2f}"
    environment.globals.update(
        version=__version__,
        assets=_assets,
        detail=detail,
        small_group=SMALL_GROUP,
        thesis_labels=THESES,
    )
    return environment
