"""Where records go, and in what form, whichever command they come from."""

import json
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from ..collection.key_points import with_key_points
from ..collection.least_sure import least_sure
from ..formats.exports import EXPORTS
from ..readers.documents import Failure, Notify, Outcome
from ..readers.files import Source
from ..readers.inputs import SUFFIXES
from ..readers.own_results import is_our_result
from ..record import Record, choose_units
from .files import claim_file, identity, is_device, locked, open_output, partial_path
from .folder import check_folder, named_files, write_folder
from .labelling_config import save_config
from .seals import objection_to_result, seal_workbook
from .writers import WRITERS, write_file

FORMATS = (*WRITERS, *EXPORTS)
_BY_SUFFIX = {end: name for name, writer in WRITERS.items() for end in writer.suffixes}


@dataclass(frozen=True)
class Output:
    path: Path | None  # None is standard output
    format: str
    units: str | None = None
    overwrite: bool = False
    report_lang: str = "en"
    key_points: bool = False  # they are found once the last record has come
    least_sure: int | None = None  # only this many documents are written

    @classmethod
    def make(
        cls,
        path: Path | None,
        format: str | None = None,
        units: str | None = None,
        overwrite: bool = False,
        report_lang: str | None = None,
        key_points: bool = False,
        least_sure: int | None = None,
    ) -> "Output":
        path = None if path == Path("-") else path
        format = _choose_format(format, path)
        if report_lang and not (format in WRITERS and WRITERS[format].worded):
            raise ValueError(
                f"--report-lang words the HTML report, but the output is {format}. "
                "Add -o report.html."
            )
        output = cls(
            path, format, units, overwrite, report_lang or "en", key_points, least_sure
        )
        if key_points:
            output.check_room("--key-points")
        return output

    def check_room(self, option: str) -> None:
        """For an option whose results the graph formats can't hold."""
        if self.format in EXPORTS:
            raise ValueError(
                f"--format {self.format} has no place for the results of {option}. "
                f"These have: {', '.join(WRITERS)}."
            )

    @property
    def needs_evidence(self) -> bool:
        return self.format in WRITERS and WRITERS[self.format].evidence

    @property
    def resumable(self) -> bool:
        whole = self.format == "jsonl" and self.least_sure is None
        return whole and bool(self.path and not is_device(self.path))

    def claim(self, resume: bool = False) -> AbstractContextManager[None]:
        """Keep other runs away, and refuse to replace what the user would miss."""
        if self.path is None:
            return nullcontext()
        if self.format in EXPORTS:
            return locked(self.path, self.path / ".spacy-argmine.lock")
        resuming = resume if self.resumable else None
        objection = partial(objection_to_result, resume=resume)
        return claim_file(self.path, objection, self.overwrite, resuming)

    def check_names(self, sources: list[Source], ids: Iterable[str]) -> None:
        """Call it inside `claim`. Which of a folder's files go depends on the ids."""
        # brat's files can be judged only beside their new content.
        if (
            self.path
            and self.format in EXPORTS.keys() - {"brat"}
            and not self.overwrite
        ):
            check_folder(self.path, self.format, sources, ids)

    def other_sources(self, sources: list[Source], inputs: list[str]) -> list[Source]:
        """The sources less this output's own files. An -o that is input is an error."""
        path = self.path
        final = None if path is None else identity(path)
        unfinished = identity(sys.stdout if path is None else partial_path(path))
        if final is None and unfinished is None:
            return sources
        others = []
        for source in sources:
            found = identity(source)
            if found is None or found not in (final, unfinished):
                others.append(source)
            elif found == final and (source in inputs or _is_document(str(source))):
                raise ValueError(
                    f"-o {path} is one of the inputs, and is not overwritten. "
                    "Write the result under another name."
                )
        if not others:
            raise ValueError("The only input is the file that the result goes to.")
        return others

    def checked(self, record: Record) -> Outcome:
        """A document that lacks the units asked for fails alone."""
        if self.format in EXPORTS or WRITERS[self.format].rows:
            try:
                choose_units(record, self.units)
            except ValueError as error:
                return Failure(record["id"], str(error))
        return record

    def write(
        self,
        records: Iterable[Record],
        sources: list[Source],
        notify: Notify,
        append: bool = False,
    ) -> None:
        """Call it inside `claim`."""
        # A file that can be resumed gets its records at once, and is amended at the end.
        finish = _add_key_points if self.key_points and self.resumable else None
        if self.key_points and finish is None:
            records = with_key_points(records)
        if self.least_sure is not None:
            records = least_sure(records, self.least_sure)
            notify(f"Documents chosen as the least sure: {len(records)}")
        if self.path is not None and self.format in EXPORTS:
            files = named_files(
                records, self.format, self.units, self.path, sources, notify
            )
            return write_folder(files, self.format, self.path, self.overwrite)
        config = None
        with open_output(self.path, self.resumable, append, finish) as file:
            if self.format == "xlsx":
                write_file(records, self.format, book := BytesIO(), self.units)
                seal_workbook(book)
                file.write(book.getvalue())
            else:
                config = write_file(
                    records, self.format, file, self.units, self.report_lang
                )
        if config is not None:
            save_config(config, self.path, self.overwrite, notify)


def _add_key_points(old: BinaryIO, new: BinaryIO) -> None:
    write_file(with_key_points(map(json.loads, old)), "jsonl", new)


def _is_document(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) and not is_our_result(Path(name))


def _choose_format(format: str | None, output: Path | None) -> str:
    if format is None:
        format = "table" if output is None else _BY_SUFFIX.get(output.suffix.lower())
    if format is None:
        raise ValueError(
            f"The name '{output}' doesn't show a format. End it with "
            f"{', '.join(_BY_SUFFIX)}, or give --format."
        )
    if output is None and (format in EXPORTS or WRITERS[format].binary):
        what = "a folder" if format in EXPORTS else "a file"
        raise ValueError(f"--format {format} needs -o with the name of {what}.")
    if output is not None and output.exists():
        if output.is_dir() and format not in EXPORTS:
            raise ValueError(f"-o {output} is a folder; {format} is written to a file.")
        if not output.is_dir() and format in EXPORTS:
            raise ValueError(f"-o {output} is a file; {format} is written to a folder.")
    return format
