"""Saved or corrected results, in any format, as records."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from ..annotations import ADUS
from ..formats.corrections import (
    corrected,
    drop_stale_relations,
    has_corrections,
    is_edited,
)
from ..formats.graph import CONTEXT, SECTIONS, Edge, Graph
from ..formats.label_map import LabelMap
from ..formats.xml import xml_safe
from ..readers.language import detect_language
from ..readers.own_results import opening_of
from ..record import Record
from .account import Report, raise_errors
from .annotated_files import File, Reader


def read_records(
    inputs: Iterable[File],
    report: Report | None = None,
    *,
    lang: str | None = None,
    label_map: Iterable[str] = (),
    encoding: str | None = None,
    shown_only: bool = False,
) -> Iterator[Record]:
    """A record for each document of these files, folders and archives.

    A file's format goes by its extension and content. A document that several files
    hold comes once, with its corrections. Every faulty one is named in an error before
    the first record comes. `report` gets an account of what was read and changed.

    `lang` is for documents whose file names none; the default is to detect it. With
    `shown_only`, a record lacks the kind of units that its corrector was not shown.
    """
    report = Report() if report is None else report
    reader = Reader(None, lang, LabelMap(label_map), encoding=encoding)
    files = reader.find(inputs, report.note)
    # On disk, so that memory holds only the ids, and those only of several files.
    with TemporaryFile() as spool:
        errors: list[Exception] = []
        places: dict[str, list[tuple[int, int]]] = {}  # by id: files and offsets
        for number, file in enumerate(files):
            try:
                for graph in reader.read(file, report.note):
                    try:
                        _prepare(graph, lang, report)
                    except ValueError as error:
                        errors.append(error)
                    if len(files) > 1:
                        places.setdefault(id_key(graph.id), []).append(
                            (number, spool.tell())
                        )
                    pickle.dump(graph, spool)
            except ValueError as error:
                errors.append(error)
        raise_errors(errors)
        if not (size := spool.tell()):
            raise ValueError("The input holds no documents.")
        report.note_unused(reader.rename)
        for versions in _documents(spool, size, places, report):
            record = _merged(versions, shown_only, report)
            report.count(record)
            yield record


def ids_in_corrected_files(
    inputs: Iterable[File],
    *,
    lang: str | None = None,
    label_map: Iterable[str] = (),
    encoding: str | None = None,
) -> set[str] | None:
    """Of all the documents of each file that has corrections; None of an only file."""
    reader, notes = Reader(None, lang, LabelMap(label_map), encoding=encoding), Report()
    if len(files := reader.find(inputs, notes.note)) == 1:
        return None
    found: set[str] = set()
    for file in files:
        own = [
            (id_key(graph.id), graph.checked or has_corrections(corrected(graph)))
            for graph in reader.read(file, notes.note)
        ]
        if any(changed for _, changed in own):
            found.update(key for key, _ in own)
    return found


def id_key(id_: str) -> str:
    """A spreadsheet that opens a CSV file makes 7 of the id 007."""
    return id_.lstrip("0")


def _prepare(graph: Graph, lang: str | None, report: Report) -> None:
    for layer in graph.layers():
        layer.check(more_labels=(CONTEXT,))
    try:
        graph.lang = graph.lang or lang or detect_language(graph.text) or "ru"
    except ValueError as error:
        raise graph.error("", f"the text is {error}.") from None
    report.take_notes(graph)


def _documents(
    spool: IO[bytes],
    size: int,
    places: dict[str, list[tuple[int, int]]],
    report: Report,
) -> Iterator[list[Graph]]:
    """Each document's versions, in the order in which documents first come."""

    def load(offset: int) -> Graph:
        spool.seek(offset)
        return pickle.load(spool)

    offset = 0
    waiting: dict[int, list[Graph]] = {}
    while offset < size:
        at, graph = offset, load(offset)
        offset = spool.tell()
        found = places.pop(id_key(graph.id), [])
        if len({file for file, _ in found}) > 1:
            waiting |= _grouped(((file, x, load(x)) for file, x in found), report)
        if versions := waiting.pop(at, [graph]):
            yield versions


def _grouped(
    namesakes: Iterable[tuple[int, int, Graph]], report: Report
) -> dict[int, list[Graph]]:
    """By offset: all the versions for the first of them, and none for the others."""
    versions: dict[int, list[Graph]] = {}
    files: dict[int, set[int]] = {}  # that each group has a version from
    for file, offset, graph in namesakes:
        others = [first for first in files if file not in files[first]]
        first = next((x for x in others if _same_text(graph, versions[x][0])), offset)
        if others and first == offset:
            what = "Documents with the id of one in another file but not its text, kept"
            report.note(what, graph.where(f"id {graph.id}"))
        versions[offset] = []
        versions[first].append(graph)
        files.setdefault(first, set()).add(file)
    return versions


def _same_text(one: Graph, other: Graph) -> bool:
    if not one.gaps_lost:
        one, other = other, one
    if not one.gaps_lost:
        return one.text == other.text
    if other.gaps_lost and len(other.text) < len(one.text):
        one, other = other, one

    def words(graph: Graph, start: int, end: int) -> list[str]:
        return xml_safe(graph.text[start:end]).split()

    if not one.nodes:
        return not other.nodes
    return all(words(one, *n[:2]) == words(other, *n[:2]) for n in one.nodes)


def _precedence(graph: Graph) -> int:
    """Predictions yield to what may be corrected, and that to what is known to be."""
    if graph.checked or is_edited(graph):
        return 2
    return int(graph.gaps_lost or has_corrections(corrected(graph)))


def _merged(versions: list[Graph], shown_only: bool, report: Report) -> Record:
    if len(versions) > 1:
        versions.sort(key=_precedence)
        what = "Documents in several files, read once with their corrections"
        report.note(what, versions[-1].where(f"id {versions[-1].id}"))
    record: Record = {}
    whole = False  # the record has the text between its units
    for graph in versions:
        model = graph.saved.get("model")
        fits = not model or record.get("model") in ("", model)
        if record and (graph.gaps_lost or (whole and fits)):
            _rebase(graph, record)
            report.take_notes(graph)
        else:
            whole = not graph.gaps_lost
        record = corrected(graph)
    if shown_only:
        corrections = [graph for graph in versions if _precedence(graph)] or versions
        shown = {layer.key for graph in corrections for layer in graph.layers()}
        for key in SECTIONS.keys() - shown:
            record.pop(SECTIONS[key], None)
        if ADUS not in shown:
            record.pop("relations", None)
    return record


def _rebase(graph: Graph, record: Record) -> None:
    """Make the graph a correction of this record, which holds more than its own file."""
    if graph.key == ADUS and (unseen := list(_unseen_relations(graph, record))):
        graph.edges = [*(graph.edges or ()), *unseen]
    graph.id = max(record["id"], graph.id, key=len)
    text = max(record["text"], graph.text, key=len)
    meta = graph.saved.get("meta", {}) | record["meta"]
    model = record["model"] or graph.saved.get("model", "")
    graph.saved = record | {"text": text, "meta": meta, "model": model}
    drop_stale_relations(graph)


def _unseen_relations(graph: Graph, record: Record) -> Iterator[Edge]:
    """Those that its file has no room for. A table has room for one from each unit."""
    has_room = graph.edges is not None or "relations" in graph.saved
    index = {node[:2]: i for i, node in enumerate(graph.nodes)}
    at = [index.get((u["start"], u["end"])) for u in record.get("adus", ())]
    shown = set()
    for relation in record.get("relations", ()):
        source, target = at[relation["source"]], at[relation["target"]]
        unseen = not has_room or (graph.gaps_lost and source in shown)
        shown.add(source)
        if unseen and source is not None and target is not None:
            yield Edge(source, target, relation["type"])


def holds_corrections(path: Path) -> bool:
    """Whether someone has changed the labels in a result, as far as its scores tell."""
    opening = opening_of(path)
    is_table = opening == "csv" and path.suffix.lower() == ".csv"
    if not is_table and opening not in ("jsonl", "labelstudio", "tasks"):
        return False
    reader = Reader(None, None, LabelMap(), encoding="utf-8-sig")
    notes = Report()
    try:
        graphs = reader.read(path, notes.note)
        changed = any(graph.checked or is_edited(graph) for graph in graphs)
    except (ValueError, IndexError):  # no output of ours is that faulty
        return True
    return changed or any(what.endswith("left out") for what in notes.notes)
