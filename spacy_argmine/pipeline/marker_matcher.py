"""The `discourse_marker_matcher` component."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.util import ensure_path

from ..annotations import MARKERS, store
from ..errors import FORMAT_VERSION, check_format_version
from ..lang import get_profile
from ..text.indexed import IndexedText, indexed_text, indexed_texts, snap_to_tokens
from ..text.lexicon import Lexicon, user_source
from .base import bounded_batches
from .units import given_spans

LexiconSetting = str | dict[str, list[str]] | None
_NO_MARKER = None, "", None


class MarkerMatcher(Pipe):
    """Finds connectives, opinion phrases and modal words."""

    def __init__(
        self,
        lang: str,
        name: str,
        *,
        spans_key: str,
        lexicon: LexiconSetting,
        extra_lexicon: LexiconSetting,
    ) -> None:
        self.lang = lang
        self.name = name
        self.spans_key = spans_key
        self._settings = lexicon, extra_lexicon
        # Read on first use: a saved pipeline must load where its files are gone.
        self._source: str | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        # spaCy reads the labels before it loads a saved pipeline's own lexicon.
        try:
            return get_profile(self.lang).lexicon(self._read_source()).categories
        except FileNotFoundError:
            return ()

    def _read_source(self) -> str:
        if self._source is None:
            main, extra = self._settings
            language = get_profile(self.lang)
            rules = language.marker_rules
            sources = [
                language.lexicon_source() if main is None else user_source(main, rules)
            ]
            if extra is not None:
                sources.append(user_source(extra, rules))
            self._source = "\n".join(filter(None, sources))
        return self._source

    def _lexicon(self) -> Lexicon:
        source = self._read_source()
        if not source and self._settings == (None, None):
            raise ValueError(
                f"'{self.name}' has no lexicon for the language '{self.lang}'; the "
                "bundled ones are for 'ru' and 'zh'. Give it your own with "
                'config={"lexicon": "path/to/lexicon.txt"}.'
            )
        return get_profile(self.lang).lexicon(source)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Short texts go much faster when they are read and searched together."""
        for docs in bounded_batches(stream, batch_size):
            with suppress(Exception):  # it comes again below, for the Doc that has it
                self._lexicon().find_all(indexed_texts(docs))
            yield from super().pipe(docs)

    def __call__(self, doc: Doc) -> Doc:
        spans, kinds = self._find(doc)
        if self.spans_key in doc.spans:
            # Spans already under the key stay; one that is no marker loses its label.
            known = {(span.start, span.end): kind for span, kind in zip(spans, kinds)}
            spans = given_spans(doc, self.spans_key)
            kinds = [known.get((span.start, span.end), _NO_MARKER) for span in spans]
            for span, (_, category, _) in zip(spans, kinds):
                span.label_ = category
        markers, negated = [kind[0] for kind in kinds], [kind[2] for kind in kinds]
        store(doc, self.spans_key, MARKERS, spans, markers=markers, negated=negated)
        return doc

    def _find(self, doc: Doc) -> tuple[list[Span], list[Any]]:
        """The spans, and each one's marker, category and negation."""
        lexicon, indexed = self._lexicon(), indexed_text(doc)
        matches = lexicon.find_all([indexed])[0]
        starts, ends = indexed.word_starts, indexed.word_ends
        bounds = indexed.all_to_original(
            [(starts[i], ends[j - 1]) for i, j in zip(matches.firsts, matches.stops)]
        )
        spans, kinds, free = [], [], 0
        for i, (start, end) in enumerate(snap_to_tokens(doc, bounds)):
            kind = lexicon.kinds[matches.kinds[i]]
            span = Span(doc, start, end, kind[1])
            if start >= free and (
                (span.start_char, span.end_char) == bounds[i]
                or _fills(span, indexed, matches.firsts[i], matches.stops[i], kind[2])
            ):
                spans.append(span)
                kinds.append(kind)
                free = end
        return spans, kinds

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        data = {"format_version": FORMAT_VERSION, "lexicon": self._read_source()}
        return srsly.json_dumps(data).encode("utf-8")

    def from_bytes(
        self, bytes_data: bytes, *, exclude: Iterable[str] = ()
    ) -> "MarkerMatcher":
        data = srsly.json_loads(bytes_data)
        check_format_version(data.get("format_version"), f"The saved '{self.name}'")
        self._source = data["lexicon"]
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = ensure_path(path)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "lexicon.json").write_bytes(self.to_bytes())

    def from_disk(
        self, path: str | Path, *, exclude: Iterable[str] = ()
    ) -> "MarkerMatcher":
        return self.from_bytes((ensure_path(path) / "lexicon.json").read_bytes())


def _fills(span: Span, text: IndexedText, first: int, stop: int, negated: bool) -> bool:
    """A marker inside a longer token is only a part of another word."""
    start, end = text.from_original(span.start_char, span.end_char)
    before = text.lower[start : text.word_starts[first]]
    if negated and len(before) <= 2:
        before = ""  # 不应该 is often one token
    return not any(
        map(str.isalnum, before + text.lower[text.word_ends[stop - 1] : end])
    )


@Language.factory(
    "discourse_marker_matcher",
    assigns=[
        "doc.spans",
        "span._.marker",
        "span._.marker_negated",
        "doc._.marker_counts",
    ],
    default_config={"spans_key": MARKERS, "lexicon": None, "extra_lexicon": None},
)
def make_marker_matcher(
    nlp: Language,
    name: str,
    spans_key: str,
    lexicon: LexiconSetting,
    extra_lexicon: LexiconSetting,
) -> MarkerMatcher:
    return MarkerMatcher(
        str(nlp.lang),
        name,
        spans_key=spans_key,
        lexicon=lexicon,
        extra_lexicon=extra_lexicon,
    )
