"""One run of `convert`: from annotated files to a file of training data."""

from pathlib import Path

from ..formats.graph import CONTEXT
from ..training.annotated_files import Reader
from ..training.convert import convert
from .files import claim_file, open_output
from .seals import objection_to_docs, sealed_docs


def convert_to_file(
    inputs: list[Path],
    reader: Reader,
    output: Path,
    unmarked: str | None,
    widen: bool,
    overwrite: bool,
) -> list[str]:
    """Returns what the user is to be told of the data."""
    if output.suffix != ".spacy":
        raise ValueError(
            f"{output}: `spacy train` reads only names that end in .spacy."
        )
    with claim_file(output, objection_to_docs, overwrite):
        docs, report = convert(inputs, reader, unmarked, widen)
        with open_output(output) as file:
            file.write(sealed_docs(docs))
    lines = list(report.lines())
    if not set(report.labels) - {CONTEXT} and not report.stances:
        lines.append(
            "No unit has a label, so no classifier can learn from this. See --label-map."
        )
    return lines
