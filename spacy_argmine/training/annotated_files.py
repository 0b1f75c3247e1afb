"""Finding annotated files in folders and archives, and reading each by its format."""

import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePath
from typing import cast

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..formats import (
    arggraph,
    brat,
    doccano,
    jsonl,
    labelstudio,
    lcmc,
    prodigy,
    topic_table,
    unit_table,
)
from ..formats.corrections import drop_stale_relations
from ..formats.graph import Graph, Note
from ..formats.label_map import LabelMap
from ..readers.files import cause_of
from ..readers.limits import PASSED_OVER
from ..readers.plain import UNDECODED, text_lines
from ..record import to_record
from ..text.encoding import check_encoding, decode

File = Path | zipfile.Path

# The files that each format takes from a folder.
SUFFIXES = {
    "arggraph": (".xml",),
    "brat": (".ann",),
    "lcmc": (".xml",),
    "jsonl": (".jsonl",),
    "csv": (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"),
    "labelstudio": (".json",),
    "doccano": (".jsonl",),
    "prodigy": (".jsonl",),
    "docbin": (".spacy",),
}
_ANY_SUFFIX = tuple(dict.fromkeys(end for ends in SUFFIXES.values() for end in ends))
CONFIG_SUFFIX = ".config.xml"  # of the labelling config beside Label Studio's tasks
# The keys that show whose a line of JSON is, in the order in which they are tried.
_KEYS = {
    "jsonl": {"format_version", "adus", "paragraphs"},
    "labelstudio": {"annotations", "predictions"},
    "prodigy": {"spans", "tokens", "answer"},
    "doccano": {"entities", "label", "labels"},
}
STDIN = Path("-")
_BRAT_PAIR = (".ann", ".txt")


@dataclass
class Reader:
    format: str | None  # None: each file's by its extension and content
    lang: str | None
    rename: LabelMap
    translation: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.translation and self.format != "arggraph":
            raise ValueError("--translation is only for --from arggraph.")
        if self.encoding is not None:
            check_encoding(self.encoding)

    def find(self, inputs: Iterable[File], note: Note) -> list[File]:
        """The files to read, each once; a folder's are in the order of their names."""
        files: dict[str, File] = {}
        for path in inputs:
            for file in self._files(path, note):
                name = file.resolve() if isinstance(file, Path) else file
                files.setdefault(str(name), file)
        return list(files.values())

    def _files(self, path: File, note: Note) -> Iterator[File]:
        if path != STDIN and not path.exists():
            raise FileNotFoundError(f"{path}: there is no such file or folder.")
        if path == STDIN and self.format in ("brat", "csv"):
            raise ValueError(f"--from {self.format} reads files, not standard input.")
        if path.is_dir():
            found = list(_walk(path))
        elif (
            isinstance(path, Path) and _suffix(path) == ".zip" and self.format != "csv"
        ):
            try:
                found = list(_walk(zipfile.Path(path)))
            except zipfile.BadZipFile:
                raise ValueError(f"{path}: this is not a zip archive.") from None
        else:
            paired = self.format is None and _is_brat_text(path)
            yield _paired(path, ".ann") if self.format == "brat" or paired else path
            return
        suffixes = SUFFIXES[self.format] if self.format else _ANY_SUFFIX
        found = [file for file in found if not file.name.endswith(CONFIG_SUFFIX)]
        wanted = [file for file in found if _suffix(file) in suffixes]
        if not wanted:
            raise ValueError(f"{path}: there is no {' or '.join(suffixes)} file in it.")
        for file in found:
            if _suffix(file) in suffixes:
                continue
            if self.format in ("brat", None) and _suffix(file) == ".txt":
                if _sibling(file, ".ann") is None:
                    note("Texts with no .ann file, not read", str(file))
            elif _suffix(file) != ".conf":  # brat's settings
                note("Files of other types, not read", str(file))
        yield from wanted

    def read(self, file: File, note: Note) -> Iterator[Graph]:
        """A file's documents. A unit that it leaves unmarked has an empty label."""
        name = "standard input" if file == STDIN else str(file)
        format = self.format or _format_by_suffix(file)
        for graph in self._graphs(format, file, name, note):
            if format != "arggraph":  # whose labels are the format's own
                graph.find_own_labels(self.rename.declared)
            drop_stale_relations(graph)
            yield graph

    def _graphs(
        self, format: str | None, file: File, name: str, note: Note
    ) -> Iterable[Graph]:
        lang, rename = self.lang or "xx", self.rename
        match format:
            case "arggraph":
                graph = arggraph.read(
                    _bytes(file),
                    name,
                    lang=self.lang or "ru",
                    translation=self.translation,
                    encoding=self.encoding,
                    rename=rename,
                    unmarked="",
                )
                return [graph]
            case "brat":
                text, marks = self._text(_paired(file, ".txt")), self._text(file)
                return [brat.read(text, marks, name, lang=lang, rename=rename)]
            case "lcmc":
                paragraphs = lcmc.read(_bytes(file), name, self.encoding)
                return lcmc.samples(paragraphs, name, rename=rename)
            case "csv":
                if not isinstance(file, Path):
                    raise ValueError(f"{name}: unpack the archive to read its tables.")
                return unit_table.read(
                    file,
                    lang=self.lang,
                    encoding=self.encoding,
                    rename=rename,
                    note=note,
                )
            case "docbin":
                return _saved_docs(_bytes(file), name, rename)
        lines = self._lines(file)
        first = next(lines, "")
        head = [first]
        while first and not first.strip():
            head.append(first := next(lines, ""))
        lines = chain(head, lines)
        if format in (None, "jsonl") and _is_topic_line(first):
            format = "topics"
        match format or _format_by_content(first, name):
            case "labelstudio":
                return labelstudio.read("".join(lines), name, rename=rename, note=note)
            case "doccano":
                return doccano.read(lines, name, rename=rename, note=note)
            case "prodigy":
                return prodigy.read(lines, name, rename=rename, note=note)
            case "topics":
                rows = [(f"line {n}", row) for n, row in jsonl.objects(lines, name)]
                names = list(dict.fromkeys(key for _, row in rows for key in row))
                return topic_table.read(names, rows, name, rename=rename, note=note)
        return jsonl.read(lines, name, rename=rename)

    def _lines(self, file: File) -> Iterator[str]:
        """With their ends. A file on disk is never in memory whole."""
        if not isinstance(file, Path) or not file.is_file() or _suffix(file) == ".json":
            yield from (line + "\n" for line in self._text(file).split("\n"))
            return
        try:
            for line in text_lines(file, self.encoding):
                if UNDECODED.search(line):
                    raise UnicodeError("it has bytes in another encoding")
                yield line
        except UnicodeError as error:
            raise ValueError(f"{file}: {error}. Name its --encoding.") from None
        except (OSError, ValueError) as error:
            raise ValueError(f"{file}: can't be read: {cause_of(error)}.") from None

    def _text(self, file: File) -> str:
        try:
            return decode(_bytes(file), self.encoding)
        except UnicodeError as error:
            raise ValueError(f"{file}: {error}. Name its --encoding.") from None


def _format_by_suffix(file: File) -> str | None:
    """None for JSON, and whatever else may turn out to be that."""
    by_suffix = ("csv", "brat", "arggraph", "docbin")
    return next((name for name in by_suffix if _suffix(file) in SUFFIXES[name]), None)


def _is_topic_line(line: str) -> bool:
    try:
        value = jsonl.parse(line)
    except ValueError:
        return False  # its reader says what is wrong
    is_other = not isinstance(value, dict) or value.keys() & _KEYS["jsonl"]
    return not is_other and topic_table.is_topic_line(value)


def _format_by_content(first_line: str, name: str) -> str:
    start = first_line.strip()
    if start.startswith("[") or start == "{":
        return "labelstudio"
    if start and not start.startswith("{"):
        raise ValueError(
            f"{name}: this holds no results that can be read back. Those are in "
            f"{', '.join(_ANY_SUFFIX)} files. For a text, run `spacy-argmine analyze`."
        )
    keys = {key for _, value in jsonl.objects(start, name) for key in value}
    return next((format for format, known in _KEYS.items() if keys & known), "jsonl")


def _saved_docs(data: bytes, name: str, rename: LabelMap) -> Iterator[Graph]:
    try:
        docs = DocBin().from_bytes(data).get_docs(Vocab())
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{name}: this is not a DocBin.") from None
    for number, doc in enumerate(docs, 1):
        ids = (group.attrs.get("doc_id") for group in doc.spans.values())
        record = to_record(doc, id=next(filter(None, ids), ""), evidence=True)
        where, id_ = f"{name}, Doc {number}", f"{PurePath(name).stem}_{number}"
        yield jsonl.read_record(record, where, id_, rename)


def _bytes(file: File) -> bytes:
    try:
        return sys.stdin.buffer.read() if file == STDIN else file.read_bytes()
    except OSError as error:
        raise ValueError(f"{file}: can't be read: {error.strerror or error}.") from None
    # RuntimeError: the member has a password, or a compression that Python lacks.
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ValueError(f"{file}: can't be unpacked: {error}.") from None


def _suffix(file: File) -> str:
    return PurePath(file.name).suffix.lower()


def _walk(folder: File, above: tuple[Path, ...] = ()) -> Iterator[File]:
    if isinstance(folder, Path):
        if folder.resolve() in above:  # a link back up
            return
        above += (folder.resolve(),)
    children: list[File] = list(folder.iterdir())
    for child in sorted(children, key=lambda child: child.name):
        if not child.name.startswith(PASSED_OVER):
            yield from _walk(child, above) if child.is_dir() else [child]


def _sibling(file: File, suffix: str) -> File | None:
    folder, stem = cast(File, file.parent), PurePath(file.name).stem
    names = (folder / (stem + end) for end in (suffix, suffix.upper()))
    return next((sibling for sibling in names if sibling.exists()), None)


def _is_brat_text(file: File) -> bool:
    return _suffix(file) == ".txt" and _sibling(file, ".ann") is not None


def _paired(file: File, suffix: str) -> File:
    """The `.txt` or the `.ann` of the brat pair that this file belongs to."""
    if _suffix(file) not in _BRAT_PAIR:
        raise ValueError(f"{file}: brat's files are pairs of .txt and .ann.")
    sibling = _sibling(file, suffix)
    if sibling is None:
        raise ValueError(f"{file}: there is no {suffix} file of this name beside it.")
    return sibling
