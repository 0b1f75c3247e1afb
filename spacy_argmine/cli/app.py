"""The command's entry point, and how it reports errors."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Annotated

import typer

from ..about import __version__
from ..readers.documents import as_typed
from ..text.characters import printable
from ..training.account import ManyErrors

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


def one_line(message: object) -> str:
    """A message that stays one line, whatever a file's name or a library put in it."""
    return " ".join(printable(as_typed(str(message))).split())


def say(message: str) -> None:
    """On standard error. An indented line stays so."""
    typer.echo("  " * message.startswith(" ") + one_line(message), err=True)


@contextmanager
def listing_errors() -> Iterator[None]:
    """Each faulty document gets a line of its own, above the error that counts them."""
    try:
        yield
    except ManyErrors as many:
        for message in many.messages:
            say(message)
        raise


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe's encoding is the locale's, which may hold neither language.
        if isinstance(stream, TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # An exception, so that unfinished files and worker processes are cleared away.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Or Python would search all of spaCy for garbage as it exits, several times.
    atexit.register(gc.freeze)
    try:
        app(prog_name="spacy-argmine")
    except (ImportError, OSError, ValueError) as error:
        sys.exit(f"Error: {one_line(error)}")
    finally:
        signal.signal(signal.SIGTERM, previous)
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Python flushes once more as it exits, and would report a closed pipe."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
