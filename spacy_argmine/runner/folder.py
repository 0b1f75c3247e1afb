"""Writing a graph for each document into a folder, which may hold corrected ones."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from shutil import copymode, rmtree

from ..formats.exports import EXPORTS, export
from ..readers.documents import Notify
from ..readers.files import Source
from ..readers.inputs import SUFFIXES, is_stray_result
from ..readers.own_results import is_our_result
from ..record import Record
from .files import NOT_OURS, holds_data, identity, naming_errors, refusal

_NOT_IN_NAME = re.compile(r"[^\w.-]+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)
_LONGEST_STEM = 60  # file systems allow 255 bytes, and a character takes up to 4


class _Stems:
    """Names for documents' files. None is that of an input, or is given twice."""

    def __init__(self, folder: Path, format: str, sources: list[Source]) -> None:
        self._folder, self._suffixes = folder, EXPORTS[format].files
        self._sources = {key: s for s in sources if (key := identity(s))}
        # Each name in use, as a file system that ignores case sees it, and its copies.
        self._copies: dict[str, int] = {}

    def take(self, document_id: str) -> str:
        stem = base = _file_stem(document_id)
        copies = self._copies
        while stem.casefold() in copies or any(
            self._is_input(f"{stem}{suffix}") for suffix in self._suffixes
        ):
            copies[base.casefold()] = copies.get(base.casefold(), 1) + 1
            stem = f"{base}-{copies[base.casefold()]}"
        copies[stem.casefold()] = 1
        return stem

    def _is_input(self, name: str) -> bool:
        key = identity(self._folder / name)
        return key in self._sources and not is_stray_result(self._sources[key])


def check_folder(
    folder: Path, format: str, sources: list[Source], ids: Iterable[str]
) -> None:
    """Refuse before the analysis. `ids` are read only if some file is to be kept."""
    suffixes = EXPORTS[format].files
    held = (path for path in folder.iterdir() if path.suffix.lower() in suffixes)
    if any(path.is_dir() or _objection(path) for path in held):
        for stem in map(_Stems(folder, format, sources).take, ids):
            for suffix in suffixes:
                _check_file(folder / f"{stem}{suffix}", overwrite=False)


def named_files(
    records: Iterable[Record],
    format: str,
    units: str | None,
    folder: Path,
    sources: list[Source],
    notify: Notify,
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    stems = _Stems(folder, format, sources)
    for record in records:
        texts = export(record, format, units)
        if not texts:
            notify(f"{record['id']}: has no argument graph, so no {format} file")
            continue
        stem = stems.take(record["id"])
        for suffix, text in texts.items():
            yield f"{stem}{suffix}", text.encode(errors="backslashreplace")


def write_folder(
    files: Iterable[tuple[str, bytes]], format: str, folder: Path, overwrite: bool
) -> None:
    """The files wait in a subfolder, so that a refusal or an error changes nothing."""
    waiting = folder / ".spacy-argmine.partial"
    names = []
    with naming_errors(folder):
        waiting.mkdir(exist_ok=True)
        try:
            for name, data in files:
                (waiting / name).write_bytes(data)
                names.append(name)
            # Last, since someone may have been correcting while the run went on.
            for name in names:
                new = waiting / name if format == "brat" else None
                _check_file(folder / name, overwrite, new)
                if (folder / name).exists():
                    copymode(folder / name, waiting / name)
            for name in names:
                (waiting / name).replace(folder / name)
        finally:
            rmtree(waiting, ignore_errors=True)


def _check_file(path: Path, overwrite: bool, new: Path | None = None) -> None:
    if path.is_dir():
        raise OSError(f"Can't write {path}: it is a folder.")
    if not overwrite and (cause := _objection(path, new)):
        raise refusal(path, cause)


def _objection(path: Path, new: Path | None = None) -> str | None:
    """brat has no room for a mark of ours, so its files are compared with the `new`."""
    if new is None:
        return NOT_OURS if holds_data(path) and not is_our_result(path) else None
    # An empty .ann file is a correction too: all its units were removed.
    if path.exists() and path.read_bytes() != new.read_bytes():
        return "differs from the new result, and may hold someone's corrections"
    return None


def _file_stem(document_id: str) -> str:
    name = unicodedata.normalize("NFC", document_id)
    source, mark, row = name.partition("#")
    if source.lower().endswith(SUFFIXES):
        name = Path(source).stem + mark + row
    stem = _NOT_IN_NAME.sub("_", name)[-_LONGEST_STEM:].strip("._-") or "document"
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
