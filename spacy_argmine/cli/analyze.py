"""`spacy-argmine analyze`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from tqdm import tqdm

from ..readers.inputs import SUFFIXES
from ..runner.language_model import parse_llm
from ..runner.output import Output
from ..runner.run import Options, Run
from ..runner.topics import parse_topics
from ..runner.worker import Settings
from .app import app, say
from .options import (
    Encoding,
    Format,
    KeyPoints,
    LeastSure,
    LlmModel,
    LlmOption,
    LlmUrl,
    Model,
    Optimize,
    Out,
    Overwrite,
    ReportLang,
    Topic,
    Units,
)

PROGRESS_AFTER_SECONDS = 2
# More objects than a batch of documents holds at a time; Python's default is 700.
_OBJECTS_PER_COLLECTION = 30_000

_EXAMPLES = """\b
Examples:
  spacy-argmine analyze column.txt
  spacy-argmine analyze articles/ -o report.html
  spacy-argmine analyze export.xlsx --text-column body -o results.xlsx
  spacy-argmine analyze comments.csv --topic "fees=Парковка должна быть платной" --key-points
  spacy-argmine analyze archive/ -o results.jsonl --n-process 4 --resume
"""


@app.command(epilog=_EXAMPLES, no_args_is_help=True)
def analyze(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT",
            help=f"Files ({', '.join(SUFFIXES)}), folders of them, "
            "or - for a text on standard input.",
        ),
    ],
    lang: Annotated[
        str | None,
        typer.Option(
            metavar="ru|zh",
            help="Read every document as this language. Default: each by its script.",
        ),
    ] = None,
    topic: Topic = None,
    key_points: KeyPoints = False,
    optimize: Optimize = None,
    model: Model = None,
    llm_url: LlmUrl = None,
    llm_model: LlmModel = None,
    llm_option: LlmOption = None,
    format: Format = None,
    output: Out = None,
    units: Units = None,
    least_sure: LeastSure = None,
    report_lang: ReportLang = None,
    overwrite: Overwrite = False,
    text_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The column of a table that holds the text. Default: the one named "
            "so, or the only long one.",
        ),
    ] = None,
    encoding: Encoding = None,
    n_process: Annotated[
        int, typer.Option(metavar="N", help="Processes to use; -1 for one per core.")
    ] = 1,
    gpu_id: Annotated[
        int,
        typer.Option(
            metavar="N",
            help="The GPU for --optimize accuracy and --topic; -1 for the CPU.",
        ),
    ] = -1,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
    ] = None,
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Go on with an interrupted run to a JSONL file."),
    ] = False,
) -> None:
    """Label the arguments in Russian and Chinese documents.

    A document that can't be analysed is named on standard error with the cause.
    The others are still analysed, and the exit status is then 1.
    """
    out = Output.make(
        output, format, units, overwrite, report_lang, key_points, least_sure
    )
    settings = Settings.make(
        lang and lang.lower(),
        model,
        optimize,
        out.needs_evidence,
        parse_topics(topic or ()),
        parse_llm(llm_url, llm_model, llm_option or ()),
        gpu_id,
    )
    options = Options(inputs, text_column, encoding, n_process, scheduler, resume)
    run = Run(options, settings, out)
    try:
        _execute_with_progress(run)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        raise typer.Exit(bool(run.failed)) from None
    except (KeyboardInterrupt, SystemExit, OSError):
        if run.can_resume:
            say("Stopped. To go on, run it again with --resume.")
        raise
    # When the only input fails, its own line says everything.
    alone = (run.analysed, run.failed) == (0, 1)
    if not alone and (run.failed or run.empty or run.output.path is not None):
        say(_summary(run))
    raise typer.Exit(bool(run.failed))


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A batch's objects die together, and searching them for cycles before is in vain."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_rare_collections()
def _execute_with_progress(run: Run) -> None:
    # Results that scroll by in the terminal are their own progress.
    at_once = run.output.path is None and not run.output.key_points
    scrolling = at_once and sys.stdout.isatty()
    with tqdm(
        total=run.total,
        unit=" documents",
        delay=PROGRESS_AFTER_SECONDS,
        miniters=1,
        leave=False,
        disable=scrolling or not sys.stderr.isatty(),
    ) as bar:

        def notify(message: str) -> None:
            bar.clear()
            say(message)

        run.execute(notify, lambda: bar.update(run.analysed + run.failed - bar.n))


def _summary(run: Run) -> str:
    line = f"{run.analysed} document{'s' * (run.analysed != 1)} analysed"
    if run.kept:
        line += f" ({run.kept} of them before)"
    line += f", {run.failed} failed."
    if run.empty:
        line += f" {run.empty} had no text."
    if run.output.path is not None and run.analysed:
        line += f" Wrote {run.output.path}"
    return line
