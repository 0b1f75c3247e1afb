"""Reading documents from the user's files."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from .columns import (
    ID_NAMES,
    SAMPLE_ROWS,
    TEXT_NAMES,
    find_text_column,
    named_text_column,
    row_document,
)
from .documents import Content, Document, Failure, Item, Notify
from .files import STDIN, InFolder, Source, cause_of, id_of, place_of, regular_file
from .language import detect_language, has_words
from .limits import MAX_DOCUMENT_CHARS, TOO_LONG
from .markdown import read_markdown
from .own_results import is_our_result
from .pdf import read_pdf
from .plain import read_plain, read_stream
from .repeats import RepeatedIds, listing
from .table import TABLE_SUFFIXES, Row, Table, read_sheets
from .web_page import read_web_page
from .word import read_word

# The types of file that are one document each.
_READERS: dict[str, Callable[[Path, str | None], Content]] = {
    ".txt": read_plain,
    ".md": read_markdown,
    ".docx": read_word,
    ".pdf": read_pdf,
    **dict.fromkeys((".html", ".htm", ".mhtml", ".mht"), read_web_page),
}
SUFFIXES = (*_READERS, *TABLE_SUFFIXES)


def is_table(source: Source) -> bool:
    return isinstance(source, str) and source.lower().endswith(TABLE_SUFFIXES)


def is_stray_result(source: Source) -> bool:
    return isinstance(source, InFolder) and (
        source.endswith(".partial") or is_our_result(Path(source))
    )


@dataclass
class Reader:
    encoding: str | None
    text_column: str | None
    notify: Notify

    def read(self, sources: Iterable[Source]) -> Iterator[Item]:
        results: list[str] = []
        anything = False
        with closing(RepeatedIds()) as repeats:
            for source in sources:
                if is_stray_result(source):
                    results.append(place_of(str(source)))
                    continue
                for item in self._items(source):
                    if isinstance(item, Document):
                        repeats.add(item.id)
                    anything = True
                    yield item
            if message := repeats.message():
                self.notify(message)
        if results:
            place = listing(results, len(results))
            cause = "passed over as results of spacy-argmine; to read one, name it"
            if anything:
                self.notify(f"{place}: {cause}")
            else:
                yield Failure(place, f"{cause}. There is no other input")

    def ids(self, sources: Iterable[Source]) -> Iterator[str]:
        """Of the documents to come. Only tables are read for them."""
        for source in sources:
            if isinstance(source, Failure) or is_stray_result(source):
                continue
            if is_table(source):
                yield from (
                    x.id for x in self._items(source) if isinstance(x, Document)
                )
            else:
                yield id_of(source)

    def _items(self, source: Source) -> Iterator[Item]:
        if isinstance(source, Failure):
            yield source
            return
        place = place_of(source)
        try:
            if is_table(source):
                yield from self._table_file(regular_file(source), place, id_of(source))
                return
            text, meta, note = self._content(source)
            if len(text) > MAX_DOCUMENT_CHARS:
                raise ValueError(TOO_LONG)
        except (OSError, ValueError) as error:
            yield Failure(place, cause_of(error))
            return
        if note:
            self.notify(f"{place}: {note}")
        yield Document(id_of(source), text, meta, place)

    def _content(self, source: str) -> Content:
        if source == STDIN:
            if self.text_column is not None:
                raise ValueError("is read as one text; give a table as a file")
            return read_stream(sys.stdin.buffer, self.encoding)
        path = regular_file(source)
        if (suffix := path.suffix.lower()) not in _READERS:
            kind = f"type {suffix}" if suffix else "type: no extension"
            raise ValueError(f"unsupported {kind}; save it as {', '.join(SUFFIXES)}")
        return _READERS[suffix](path, self.encoding)

    def _table_file(self, path: Path, name: str, id_: str) -> Iterator[Item]:
        bad_rows: list[Failure] = []
        wanted = self.text_column
        sheets = read_sheets(
            path,
            self.encoding,
            (*(TEXT_NAMES if wanted is None else [wanted]), *ID_NAMES),
            lambda place, cause: bad_rows.append(Failure(f"{name}, {place}", cause)),
            lambda note: self.notify(f"{name}: {note}"),
        )
        without_text = []
        # Beside a sheet that names its text, a column of long notes is no text.
        named = any(named_text_column(t.columns, wanted) for t in sheets.values())
        wide = any(len(table.columns) > 1 for table in sheets.values())
        for sheet, table in (sheets or {"": Table([], iter(()))}).items():
            where = f"{name}, sheet {sheet}" if sheet else name
            rows = _in_order(table.rows, bad_rows)
            head = _head(rows)
            sample = [row[1] for row in head if not isinstance(row, Failure)]
            if not sample and head:
                place, cause = head[0]
                yield Failure(place, f"{cause}; no row after it can be read either")
                continue
            columns = list(dict.fromkeys(chain(table.columns, *sample)))
            try:
                if not sample:
                    raise ValueError("has no rows of data")
                column = find_text_column(columns, sample, wanted)
                guessed = named_text_column(columns, wanted) is None
                if guessed and (named or (wide and len(columns) == 1)):
                    raise ValueError(f"to read it, give --text-column {column!r}")
            except ValueError as error:
                without_text.append(Failure(where, str(error)))
                continue
            if guessed:
                self.notify(f"{where}: the text is taken from the column {column!r}")
            usual = cache(partial(_usual_language, [x.get(column) for x in sample]))
            prefix = f"{id_}#{sheet}:" if sheet else f"{id_}#"
            for number, row in enumerate(chain(head, rows), 1):
                if isinstance(row, Failure):
                    yield row
                else:
                    place, cells = f"{name}, {row[0]}", row[1]
                    item = row_document(cells, column, f"{prefix}{number}", place)
                    if isinstance(item, Document) and not has_words(item.text):
                        item = item._replace(neighbours_lang=usual())
                    yield item
        if len(without_text) >= len(sheets):
            yield from without_text
        else:  # notes or totals, beside a sheet of texts
            for failure in without_text:
                self.notify(f"{failure.place}: passed over ({failure.cause})")


def _head(rows: Iterator[Row | Failure]) -> list[Row | Failure]:
    """The first good rows and the bad ones among them, unless nearly all are bad."""
    head, good = [], 0
    for row in islice(rows, 200 * SAMPLE_ROWS):
        head.append(row)
        good += not isinstance(row, Failure)
        if good == SAMPLE_ROWS:
            break
    return head


def _in_order(rows: Iterator[Row], bad: list[Failure]) -> Iterator[Row | Failure]:
    for row in chain(rows, [None]):
        yield from bad
        bad.clear()
        if row is not None:
            yield row


def _usual_language(texts: Iterable[object]) -> str | None:
    counts: Counter[str] = Counter()
    for text in texts:
        with suppress(ValueError):
            if isinstance(text, str) and (lang := detect_language(text[:200])):
                counts[lang] += 1
    return max(counts, key=counts.__getitem__, default=None)
