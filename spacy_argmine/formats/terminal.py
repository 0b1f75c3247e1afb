"""The table that a person reads in a terminal."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from ..collection.totals import NOT_SIDES, SIDES, KeyPoint, Totals
from ..record import Record, choose_units
from ..text.characters import printable
from .rows import Row, unit_rows
from .topic_columns import topic_column

_STYLES = {
    "mcl": "bold blue",
    "pro": "green",
    "opp": "red",
    "argumentative": "green",
    "neut": "dim",
    "non_argumentative": "dim",
}
_LEGENDS = {
    "label": {
        "mcl": "the thesis",
        "pro": "for the thesis",
        "opp": "against the thesis",
        "neut": "no argument",
    },
    "relation": {
        "sup": "supports",
        "exa": "exemplifies",
        "add": "joins",
        "reb": "rebuts",
        "und": "undercuts",
    },
}
_TOPIC_WIDTH = 12  # of a column's heading; a name may be a whole claim


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit; that is for the caller to decide


def write_table(
    records: Iterable[Record], stream: TextIO, units: str | None = None
) -> None:
    console = _Console(file=stream, soft_wrap=True)
    shown: set[tuple[str, str]] = set()  # columns and their values
    totals = Totals()
    for number, record in enumerate(records):
        totals.add(record)
        if number:
            console.print()
        tables = _tables(record, units)
        console.print(Text("\n").join(_document_lines(record, tables, console)))
        shown.update((c, row[c]) for row in tables.get("adus", ()) for c in _LEGENDS)
    if legend := "\n".join(_legend_lines(shown, bool(totals.claims))):
        console.print(Text(f"\n{legend}", "dim"))
    # Last, where it stays on the screen.
    for line in _answer_lines(totals, console):
        console.print(line)


def _legend_lines(shown: set[tuple[str, str]], has_topics: bool) -> Iterator[str]:
    """Only what the tables show: a model may have other labels than ours."""
    for column, meanings in _LEGENDS.items():
        if names := [name for name in meanings if (column, name) in shown]:
            yield "; ".join(f"{name}: {meanings[name]}" for name in names)
    if has_topics and shown & {("label", "pro"), ("label", "opp")}:
        yield NOT_SIDES


def _answer_lines(totals: Totals, console: Console) -> Iterator[Text]:
    points = totals.key_points()
    for row in totals.topics():
        name, claim = row["topic"], row["claim"]
        yield Text()
        yield Text(printable(claim if name == claim else f"{name}: {claim}"), "bold")
        yield Text(
            f"  Documents: {row['for']} for, {row['against']} against, "
            f"{row['neutral']} neutral, {row['unrelated']} unrelated"
        )
        if row["share_for"] is not None:
            yield Text(
                f"  Of the {row['for'] + row['against']} with a side: "
                f"{row['share_for']:.0%} for, {row['share_against']:.0%} against"
            )
        for side in SIDES if name in points else ():
            own = [point for point in points[name] if point["side"] == side]
            yield from _point_lines(f"  Key points {side}", own, console)
    if None in points:
        yield Text()
        yield from _point_lines("Key points", points[None], console)


def _point_lines(
    title: str, points: list[KeyPoint], console: Console
) -> Iterator[Text]:
    yield Text.assemble(
        (title, "bold"), ", by documents:" if points else ": none recurs"
    )
    for point in points:
        start = f"{point['documents']:6}  "
        yield from _hanging(start, "bold", Text(printable(point["text"])), console)


def _tables(record: Record, units: str | None) -> dict[str, list[Row]]:
    """By default the argument follows the paragraphs, less its units of no side."""
    key = choose_units(record, units)
    tables = {key: unit_rows(record, units)}
    if units is None and key != "adus" and "adus" in record:
        rows = unit_rows(record, "adus")
        columns = list(map(topic_column, record.get("topics", ())))
        tables["adus"] = [
            row
            for row in rows
            if row["label"] != "neut" or any(row[c] in SIDES for c in columns)
        ]
    return {key: rows for key, rows in tables.items() if rows}


def _document_lines(
    record: Record, tables: dict[str, list[Row]], console: Console
) -> Iterator[Text]:
    share = record["argumentativeness"]
    summary = (
        record["lang"]
        if share is None
        else f"{record['lang']}, {share:.0%} argumentative"
    )
    yield Text.assemble((printable(record["id"]), "bold"), f"  ({summary})")
    stances = record.get("topics", {})
    if stances:
        found = "; ".join(f"{name}: {_stance(s)}" for name, s in stances.items())
        yield Text(f"  {printable(found).strip()}")
    markers = sorted((m["start"], m["end"]) for m in record.get("markers", ()))
    if not tables:
        found = "; ".join(record["text"][start:end] for start, end in markers)
        yield Text(f"  markers: {printable(found)}" if found else "  no units", "dim")
    for number, rows in enumerate(tables.values()):
        if number:
            yield Text("  The argument, numbered among the units:", "bold")
        yield from _table_lines(rows, list(stances), markers, console)


def _stance(stance: Row) -> str:
    label, scores = stance["label"], stance.get("scores")
    return f"{label} ({scores[label]:.2f})" if scores else label


def _table_lines(
    rows: list[Row], topics: list[str], markers: list[tuple[int, int]], console: Console
) -> Iterator[Text]:
    cells = [["#", "label", "score", "relation"], *map(_cells, rows)]
    if not any(row["relation"] for row in rows):
        cells = [row[:-1] for row in cells]
    for name in topics:
        heading = Text(printable(name))
        heading.truncate(_TOPIC_WIDTH, overflow="ellipsis")
        labels = (row[topic_column(name)] for row in rows)
        shown = ("" if label in (None, "unrelated") else label for label in labels)
        cells = [[*row, cell] for row, cell in zip(cells, [heading.plain, *shown])]
    widths = [max(map(cell_len, column)) for column in zip(*cells)]
    header, *starts = (
        "".join(f"  {set_cell_size(cell, width)}" for cell, width in zip(row, widths))
        + "  "
        for row in cells
    )
    yield Text(header + "text", "dim")
    for row, start in zip(rows, starts):
        text = Text(printable(row["text"]))
        at = row["start"]
        inside = slice(*(bisect_left(markers, (edge,)) for edge in (at, row["end"])))
        for first, stop in markers[inside]:
            text.stylize("underline", first - at, stop - at)
        yield from _hanging(start, _STYLES.get(row["label"], ""), text, console)


def _hanging(start: str, style: str, text: Text, console: Console) -> Iterator[Text]:
    # In a pipe a unit stays on one line, for grep.
    room = max(20, console.width - len(start))
    for line in text.wrap(console, room) if console.is_terminal else [text]:
        line.rstrip()
        yield Text.assemble((start, style), line)
        start = " " * len(start)


def _cells(row: Row) -> list[str]:
    return [
        str(row["unit"] + 1),
        printable(row["label"]),
        "" if row["score"] is None else f"{row['score']:.2f}",
        f"{row['relation']} {row['target'] + 1}" if row["relation"] else "",
    ]
