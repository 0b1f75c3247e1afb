"""Writing records as JSON Lines."""

import json
from collections.abc import Iterable
from typing import TextIO

from .record import Record


def write_jsonl(records: Iterable[Record], stream: TextIO) -> None:
    for record in records:
        line = json.dumps(record, ensure_ascii=False)
        # JSON allows these raw, but some readers end a line at them.
        for char in "\x85\u2028\u2029":
            line = line.replace(char, f"\\u{ord(char):04x}")
        stream.write(line + "\n")
        stream.flush()
