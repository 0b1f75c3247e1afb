"""Telling a result of `analyze` from a user's document, by what the file holds."""

import re
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

_HEAD_BYTES = 2**16
_COLUMNS = ("id", "lang", "unit", "start", "end", "label", "score", "text")
_LABELS = "mcl|pro|opp|neut|argumentative|non_argumentative"
_BRAT = re.compile(rf"T1\t(?:{_LABELS}) \d+ \d+[;\t]".encode())
_OPENINGS = {
    "jsonl": r'\{"format_version": \d+, "id": .*?, "lang": "[\w-]+", "model": ',
    "csv": "\ufeff" + ",".join(f'"?{name}"?' for name in _COLUMNS) + ",",
    "html": r'<!DOCTYPE html>\s*<html[^>]*>\s*<head>(?:\s*<meta [^>]*>)*?\s*<meta name="generator" content="spacy-argmine ',
    "table": r".*  \([\w-]+(?:, \d+% argumentative)?\)\r?\n(?:  \S.*\n){0,40}?  (?:# +label +score|markers: |no units)",
    "xaif": r'\{\n  "AIF": \{\n    "nodes": \[(?:\],|\n +\{\n +"nodeID": "\d+",\n +"type": "I",\n +"text": .*"\n)',
    # The Microtexts corpus differs in its root's attributes, or in its CDATA.
    "arggraph": r"""<\?xml version='1.0' encoding='UTF-8'\?>\n<arggraph id="[^"]*">\n(?:  <\?.*\n)?  <edu id="e\d+">[^<]""",
    "dot": r"digraph argument \{\n  rankdir=RL;",
    "labelstudio": r'\[\n\{"data": \{"argmine": "',
    "tasks": r'\{"argmine": "',  # of doccano and of Prodigy
}
_OPENING = re.compile("|".join(f"(?P<{k}>{v})" for k, v in _OPENINGS.items()).encode())


def opening_of(path: Path) -> str | None:
    """The name of the text output that the file begins like."""
    match = _OPENING.match(_head(path))
    return match.lastgroup if match else None


def is_our_result(path: Path) -> bool:
    """Whether `analyze` wrote this file, whole or in part. Its labels may be edited.

    Of brat's pair, the text is known by the `.ann` file beside it.
    """
    head = _head(path)
    if head.startswith(b"PK"):
        return _is_our_workbook(path)
    if path.suffix == ".txt" and _BRAT.match(_head(path.with_suffix(".ann"))):
        return True
    return bool(_OPENING.match(head) or _BRAT.match(head))


def _head(path: Path) -> bytes:
    try:
        if path.is_file():  # opening a pipe could wait for ever
            with path.open("rb") as file:
                return file.read(_HEAD_BYTES)
    except OSError:
        pass
    return b""


def _is_our_workbook(path: Path) -> bool:
    parts = ("xl/workbook.xml", "xl/sharedStrings.xml", "xl/worksheets/sheet1.xml")
    marks = (b'name="documents"', b'name="units"', b">argumentativeness<")
    try:
        with ZipFile(path) as book:
            present = set(parts).intersection(book.namelist())
            heads = b"".join(book.open(name).read(_HEAD_BYTES) for name in present)
    except (BadZipFile, OSError, RuntimeError, EOFError, zlib.error):
        return False
    return all(mark in heads for mark in marks)
