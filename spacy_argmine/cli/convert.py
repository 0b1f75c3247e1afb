"""`spacy-argmine convert`."""

from pathlib import Path
from typing import Annotated

import typer

from ..formats.label_map import LabelMap
from ..runner.convert import convert_to_file
from ..training.annotated_files import Reader
from .app import app, listing_errors, say
from .options import Encoding, LabelPairs, Overwrite, Source, Unmarked


@app.command()
def convert(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT", help="Files, folders or zip archives."),
    ],
    source: Annotated[
        Source,
        typer.Option("--from", case_sensitive=False, help="The inputs' format."),
    ],
    lang: Annotated[
        str, typer.Option(metavar="LANG", help="spaCy's code of the language.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.spacy", help="File to write.")
    ],
    label_map: LabelPairs = None,
    unmarked: Annotated[
        Unmarked | None,
        typer.Option(
            help="What unmarked sentences become: examples of text that doesn't argue, "
            "or context that is not learned from. Default: neut for arggraph and brat, "
            "otherwise context."
        ),
    ] = None,
    widen: Annotated[
        bool,
        typer.Option(
            "--widen",
            help="Give units the unmarked rest of their sentence, such as 'However,' "
            "and the full stop. The pipeline's own units include these.",
        ),
    ] = False,
    translation: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="For arggraph files with several: google (default), yandex, promt...",
        ),
    ] = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """Turn annotated files into data for `spacy train`."""
    reader = Reader(
        source, lang.lower(), LabelMap(label_map or ()), translation, encoding
    )
    with listing_errors():
        lines = convert_to_file(inputs, reader, output, unmarked, widen, overwrite)
    for line in *lines, f"Wrote {output}":
        say(line)
