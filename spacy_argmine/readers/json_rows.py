"""Reading JSONL, and JSON that is a list of objects or an export of Telegram."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .documents import Notify
from .limits import TOO_DEEP, read_whole
from .plain import UNDECODED, WRONG_ENCODING, decoded, text_lines
from .telegram import is_export, messages

# A row's place, and its values or what is wrong with it.
Parsed = tuple[str, dict[str, Any] | str]
_NO_OBJECT = 'not a JSON object like {"text": "…"}'
# pandas and Python write NaN for a missing value.
loads = json.JSONDecoder(strict=False, parse_constant=lambda _: None).decode


def read_jsonl(path: Path, encoding: str | None) -> Iterator[Parsed]:
    for number, line in enumerate(text_lines(path, encoding), 1):
        if line.strip():
            yield f"line {number}", _object(line)


def _object(line: str) -> dict[str, Any] | str:
    if not line.isascii() and UNDECODED.search(line):
        return WRONG_ENCODING
    try:
        value = loads(line)
    except RecursionError:
        return TOO_DEEP
    except ValueError as error:
        return f"not JSON ({getattr(error, 'msg', error)}); JSONL has one object a line"
    return value if isinstance(value, dict) else _NO_OBJECT


def read_json(path: Path, encoding: str | None, notify: Notify) -> Iterator[Parsed]:
    try:
        value = loads(decoded(read_whole(path), encoding))
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        hint = "; with an object a line, name it .jsonl" * (error.msg == "Extra data")
        raise ValueError(
            f"not JSON: {error.msg} at line {error.lineno}{hint}"
        ) from None
    if is_export(value):
        yield from messages(value, notify)
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield f"item {number}", item if isinstance(item, dict) else _NO_OBJECT
    else:
        raise ValueError("neither a list of objects nor an export of Telegram")
