"""`spacy-argmine report`."""

from pathlib import Path
from typing import Annotated

import typer

from ..runner.output import Output
from ..runner.report import Rebuild
from .app import app, listing_errors, say
from .options import (
    Encoding,
    Format,
    KeyPoints,
    LabelPairs,
    LeastSure,
    Out,
    Overwrite,
    ReportLang,
    Units,
)

_EXAMPLES = """\b
Examples:
  spacy-argmine report results.jsonl -o report.html
  spacy-argmine report results.jsonl --least-sure 30 --format labelstudio -o tasks.json
  spacy-argmine report results.jsonl corrected.json -o report.html
"""


@app.command(epilog=_EXAMPLES, no_args_is_help=True)
def report(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="RESULTS",
            help="JSONL, CSV or XLSX of analyze, exports of Label Studio, doccano or "
            "Prodigy, brat files, DocBins, folders or zip archives of them, or - for "
            "JSON on standard input.",
        ),
    ],
    format: Format = None,
    output: Out = None,
    units: Units = None,
    least_sure: LeastSure = None,
    key_points: KeyPoints = False,
    report_lang: ReportLang = None,
    overwrite: Overwrite = False,
    label_map: LabelPairs = None,
    lang: Annotated[
        str | None,
        typer.Option(
            metavar="LANG",
            help="Of documents whose file names no language. Default: detected.",
        ),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Write saved or corrected results in any format, without classifying again.

    A document that several files hold is written once, with its corrections.
    """
    out = Output.make(
        output, format, units, overwrite, report_lang, key_points, least_sure
    )
    run = Rebuild(inputs, out, lang and lang.lower(), label_map or (), encoding)
    try:
        with listing_errors():
            run.execute(say)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        raise typer.Exit(bool(run.failed)) from None
    for line in run.report.lines():
        say(line)
    if out.path is not None and run.written:
        say(f"Wrote {out.path}")
    raise typer.Exit(bool(run.failed))
