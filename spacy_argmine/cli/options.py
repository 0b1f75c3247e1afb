"""The options that several commands have."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..pipeline.defaults import GRADES
from ..record import UNIT_KINDS
from ..report.words import report_languages
from ..runner.output import FORMATS
from ..training.annotated_files import SUFFIXES

if TYPE_CHECKING:
    _Format = str
    _Grade = str
    _Words = str
    _Units = str
    Unmarked = str
    Source = str
else:  # Typer offers a Literal's values, and hands on the chosen one
    _Format, _Grade, _Units = Literal[FORMATS], Literal[GRADES], Literal[UNIT_KINDS]
    _Words, Unmarked = Literal[tuple(report_languages())], Literal["neut", "context"]
    Source = Literal[tuple(name for name in SUFFIXES if name != "docbin")]

Optimize = Annotated[
    _Grade | None,
    typer.Option(
        case_sensitive=False,
        help="The grade of the bundled pipelines. accuracy needs the transformers "
        "extra, and downloads an encoder once. Default: efficiency.",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME_OR_PATH", help="A spaCy pipeline, instead of the bundled ones."
    ),
]
LlmUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="Send the text to this OpenAI-compatible server, and take the labels "
        "from its language model. The key, if any, comes from ARGMINE_LLM_KEY. Needs "
        "the llm extra.",
    ),
]
LlmModel = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The language model's name on that server."),
]
LlmOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE",
        help="The language model's concurrency, timeout, retries, window, cache or "
        "request. Repeatable.",
    ),
]
Topic = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[NAME=]CLAIM",
        help="Find who is for and against this claim or noun phrase. Repeatable. "
        "Needs the transformers extra, and downloads two models once.",
    ),
]
KeyPoints = Annotated[
    bool,
    typer.Option(
        "--key-points",
        help="Group the arguments that recur across documents, for each side of each "
        "topic. Needs the transformers extra, and downloads an encoder once.",
    ),
]
Format = Annotated[
    _Format | None,
    typer.Option(
        case_sensitive=False, help="Default: by the extension of -o, or else table."
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="OUT",
        readable=False,
        help="The file to write; for xaif, arggraph, brat and dot, a folder. "
        "Default: standard output.",
    ),
]
Units = Annotated[
    _Units | None,
    typer.Option(
        case_sensitive=False,
        help="The rows of a table, or the nodes of a graph. Default: paragraphs for "
        "rows and adus for graphs, where a document has both.",
    ),
]
ReportLang = Annotated[
    _Words | None,
    typer.Option(
        case_sensitive=False,
        help="The language of the HTML report's own words. Default: en.",
    ),
]
Overwrite = Annotated[
    bool,
    typer.Option(
        "--overwrite",
        help="Replace the output even if it holds someone's work or an unfinished run.",
    ),
]
LabelPairs = Annotated[
    list[str] | None,
    typer.Option(
        metavar="OLD=NEW", help="Rename a label or a relation type. Repeatable."
    ),
]
LeastSure = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        help="Write only the N documents that are most worth correcting.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Of the input, such as cp1251. Default: detected."
    ),
]
