"""`spacy-argmine adapt`."""

from pathlib import Path
from typing import Annotated

import typer

from .app import app, listing_errors, say
from .options import Encoding, LabelPairs, Model, Optimize, Unmarked

_EXAMPLES = """\b
Examples:
  spacy-argmine adapt corrected.jsonl -o my_model
  spacy-argmine adapt results.jsonl corrected.xlsx -o my_model --optimize accuracy
  spacy-argmine analyze texts/ --model my_model -o report.html
"""


@app.command(epilog=_EXAMPLES, no_args_is_help=True)
def adapt(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="CORRECTED", help="Any files that report reads."),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="The pipeline to write."),
    ],
    lang: Annotated[
        str | None,
        typer.Option(metavar="LANG", help="The language. Default: the documents'."),
    ] = None,
    optimize: Optimize = None,
    model: Model = None,
    changed_only: Annotated[
        bool,
        typer.Option(
            "--changed-only", help="Learn only from documents with a changed label."
        ),
    ] = False,
    unmarked: Annotated[
        Unmarked | None,
        typer.Option(
            help="What unmarked sentences are: examples of text that doesn't argue, "
            "or context that is not learned from. Default: neut if all units are "
            "mcl, pro or opp, and otherwise context."
        ),
    ] = None,
    label_map: LabelPairs = None,
    encoding: Encoding = None,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Save in a folder that holds something else."),
    ] = False,
) -> None:
    """Teach a pipeline your corrections, and measure what it gains."""
    from ..training.adapt import adapt_files

    with listing_errors():
        outcome = adapt_files(
            inputs,
            output,
            lang=lang and lang.lower(),
            optimize=optimize,
            model=model,
            label_map=label_map or (),
            encoding=encoding,
            unmarked=unmarked,
            changed_only=changed_only,
            overwrite=overwrite,
            say=say,
        )
    for line in outcome.lines():
        typer.echo(line)
    say(f"Wrote {output}")
