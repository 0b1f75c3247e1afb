"""Bytes to text."""

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r", "gb18030", "big5")


def detect_encoding(data: bytes) -> str:
    """The encoding of a file, from all its bytes or its first ones."""
    from chardet import detect

    return detect(data, include_encodings=ENCODINGS)["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, in the given encoding or the detected one."""
    return data.decode(encoding or detect_encoding(data)).removeprefix("\ufeff")
