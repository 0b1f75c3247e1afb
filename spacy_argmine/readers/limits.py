"""Which input is not read: what is too large, and what is not the user's."""

from pathlib import Path

# These two keep the analysis of one document within 2 GB.
MAX_DOCUMENT_CHARS = 4_000_000
MAX_DOCUMENT_SPANS = 250_000  # its sentences and markers together
MAX_FILE_BYTES = 200_000_000  # of a file that is read whole, once it is unpacked
MAX_SHEET_CELLS = 20_000_000
# Well below the depth at which Python can't hand a value to another process.
MAX_NESTING = 100
TOO_DEEP = f"its values are nested more than {MAX_NESTING} deep"
TOO_LONG = f"longer than the limit of {MAX_DOCUMENT_CHARS:,} characters per document"
# How the names begin of hidden files, Office's lock files, and what Windows and macOS
# leave in folders.
PASSED_OVER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def read_whole(path: Path) -> bytes:
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise ValueError(
            f"has {size / 1e6:,.0f} MB, over the limit of {MAX_FILE_BYTES / 1e6:,.0f} "
            "MB for its type; split it"
        )
    return path.read_bytes()


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        nested = [x for x in level if isinstance(x, (dict, list, tuple))]
        level = [y for x in nested for y in (x.values() if isinstance(x, dict) else x)]
        if not level:
            return False
    return True
