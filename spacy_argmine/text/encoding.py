"""Bytes to text."""

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r", "gb18030", "big5")


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, in the given encoding or the detected one."""
    if encoding is None:
        from chardet import detect

        encoding = detect(data, include_encodings=ENCODINGS)["encoding"] or "utf-8"
    return data.decode(encoding).removeprefix("\ufeff")
