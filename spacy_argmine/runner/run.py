"""One run of `analyze`, from the names of the inputs to the written result."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain

from ..collection.grouping import prepare as prepare_key_points
from ..readers.documents import Failure, Notify, Outcomes, Runner, as_typed
from ..readers.files import find_files
from ..readers.inputs import Reader, is_table
from ..record import Record
from ..text.encoding import check_encoding
from .dask_scheduler import run_on_cluster
from .files import holds_data, partial_path
from .local import count_processes, run_here, run_in_processes
from .output import Output
from .resume import Resumed
from .worker import Settings

_SLOW_KEY_POINTS = 500  # documents; with more, the run would seem to hang at its end


@dataclass
class Options:
    inputs: list[str]
    text_column: str | None = None
    encoding: str | None = None
    n_process: int = 1
    scheduler: str | None = None
    resume: bool = False


class Run:
    """Checks the options and finds the files; `execute` does the rest."""

    def __init__(self, options: Options, settings: Settings, output: Output) -> None:
        self.options, self.settings, self.output = options, settings, output
        if options.resume and output.least_sure:
            raise ValueError(
                "--least-sure can't be resumed. Write all results to JSONL, and choose "
                "from them with `spacy-argmine report --least-sure`."
            )
        if options.resume and not output.resumable:
            raise ValueError("--resume goes on with a JSONL file: give -o NAME.jsonl.")
        if settings.topics:
            output.check_room("--topic")
        if options.encoding is not None:
            check_encoding(options.encoding)
        self._runner = self._choose_runner()
        found = find_files(options.inputs)
        self._sources = output.other_sources(found, options.inputs)
        self._resumed: Resumed | None = None
        self._started = False
        self._new = self.failed = self.empty = 0

    @property
    def total(self) -> int | None:
        """The number of documents, unless only reading a table would tell."""
        return None if any(map(is_table, self._sources)) else len(self._sources)

    @property
    def kept(self) -> int:
        """How many of the analysed documents an earlier run had done."""
        return self._resumed.kept if self._resumed else 0

    @property
    def analysed(self) -> int:
        return self.kept + self._new + (self._resumed.inserted if self._resumed else 0)

    @property
    def can_resume(self) -> bool:
        path = self.output.path if self._started and self.output.resumable else None
        return path is not None and holds_data(partial_path(path))

    def _choose_runner(self) -> Runner:
        options, settings = self.options, self.settings
        if options.scheduler is not None:
            if options.n_process != 1:
                raise ValueError("Give either --n-process or --scheduler, not both.")
            return partial(run_on_cluster, settings, options.scheduler)
        if (count := count_processes(options.n_process)) > 1:
            return partial(run_in_processes, settings, count)
        return partial(run_here, settings)

    def execute(self, notify: Notify, progress: Callable[[], None]) -> None:
        """Failures go to `notify` and are counted. Anything else is raised."""
        resume = self.options.resume
        with self.output.claim(resume):
            ids = self._reader(lambda message: None).ids(self._sources)
            self.output.check_names(self._sources, ids)
            if self.options.scheduler is None:  # a cluster's workers have their disks
                self.settings.prepare()
            if self.output.key_points:
                prepare_key_points()
            self._started = True
            with closing(self._outcomes(notify)) as outcomes:
                records = self._records(outcomes, notify, progress)
                if (first := next(records, None)) is not None:
                    records = chain([first], records)
                # A run that analyses nothing leaves an earlier result as it is.
                if self.analysed:
                    self.output.write(records, self._sources, notify, append=resume)

    def _reader(self, notify: Notify) -> Reader:
        column = self.options.text_column and as_typed(self.options.text_column)
        return Reader(self.options.encoding, column, notify)

    def _outcomes(self, notify: Notify) -> Outcomes:
        items = self._reader(notify).read(self._sources)
        if self.options.resume and self.output.path:
            self._resumed = Resumed(self.output.path, self.output.key_points)
            return self._resumed.run(self._runner, items)
        return self._runner(items)

    def _records(
        self, outcomes: Outcomes, notify: Notify, progress: Callable[[], None]
    ) -> Iterator[Record]:
        for outcome in outcomes:
            if not isinstance(outcome, Failure):
                outcome = self.output.checked(outcome)
            if isinstance(outcome, Failure):
                self.failed += 1
                notify(f"{outcome.place}: {outcome.cause}")
            else:
                self._new += 1
                self.empty += not outcome["text"].strip()
                yield outcome
            progress()
        if self.output.key_points and self.analysed >= _SLOW_KEY_POINTS:
            notify(f"Finding the key points of {self.analysed} documents…")
