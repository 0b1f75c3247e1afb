"""`spacy-argmine config`: the training configs, for those who have only the wheel."""

from pathlib import Path
from typing import Annotated

import typer

from ..runner.files import save_text
from ..training.configs import config_text
from .app import app
from .options import Overwrite


@app.command()
def config(
    name: Annotated[str, typer.Argument(help="For example ru_stance or zh_paragraph.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="File to write.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Print or save a config for `spacy train`."""
    text = config_text(name)
    if output is None:
        print(text, end="")
    else:
        save_text(output, text, overwrite)
