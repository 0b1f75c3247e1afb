"""Bytes to text."""

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1251", "koi8-r", "cp866", "gb18030", "big5"),
    # Without these, Japanese and Korean files would be misread as Chinese.
    *("shift_jis", "euc_jp", "euc_kr"),
)


def check_encoding(name: str) -> None:
    """Refuse an `--encoding` that Python doesn't have, or that isn't for text."""
    try:
        " ".encode(name)
    except LookupError:
        raise ValueError(
            f"Unknown --encoding '{name}'. Common ones are utf-8, utf-16, cp1251, "
            "koi8-r, cp866, gb18030 and big5."
        ) from None


def detect_encoding(data: bytes) -> str:
    """The encoding of a file, from all its bytes or its first ones."""
    from chardet import detect

    found = detect(
        data, include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, in the given encoding or the detected one."""
    return data.decode(encoding or detect_encoding(data)).removeprefix("\ufeff")
