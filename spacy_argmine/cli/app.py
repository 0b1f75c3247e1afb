"""The command's entry point, and how it reports errors."""

import sys
from typing import Annotated

import typer

from ..about import __version__

app = typer.Typer(
    name="spacy-argmine",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"spacy-argmine {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Show the version."),
    ] = False,
) -> None:
    """Find the arguments in Chinese and Russian text."""


def main() -> None:
    try:
        app(prog_name="spacy-argmine")
    except (ImportError, OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
