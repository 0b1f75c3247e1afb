"""The places inside a sentence where the language's rules allow a cut."""

import re
from typing import NamedTuple

import numpy

from .batch import Batch, hash_name
from .profile import ranges

_MIN_SIDE = 3  # words and marks on either side of a cut
# Markers that join two clauses, and those that are a part of what a clause says.
_LINKING = ("contrast", "concession", "cause", "conclusion", "condition", "purpose")
_SAYING = ("modal", "evaluation", "refutation")
_LONGEST_SOURCE = 6  # words of a phrase such as "according to the city's press office"
_ENCLOSED = re.compile(
    r"«[^«»\n]{1,80}»|“[^“”\n]{1,80}”|„[^„“\n]{1,80}“|\"[^\"\n]{1,80}\""
    r"|《[^《》\n]*》|\([^()\n]*\)|\[[^\[\]\n]*\]"
)


class Cuts(NamedTuple):
    words: numpy.ndarray  # the word that would open the new unit
    previous: numpy.ndarray  # the nearest pause or sentence edge on each side
    following: numpy.ndarray
    # For every word of the batch: how many before it say something of their own.
    content: numpy.ndarray


def _among(batch: Batch, words: tuple[str, ...]) -> numpy.ndarray:
    found = numpy.zeros(batch.word_count, dtype=bool)
    for word in words:
        found |= batch.forms == numpy.uint64(hash_name(word))
    return found


def _markers_of(batch: Batch, categories: tuple[str, ...]) -> numpy.ndarray:
    wanted = [name in categories for name in batch.lexicon.categories]
    return numpy.array(wanted, dtype=bool)[batch.marker_categories]


def _covered(size: int, firsts: numpy.ndarray, stops: numpy.ndarray) -> numpy.ndarray:
    """Flags the words of some ranges."""
    flags = numpy.zeros(size, dtype=bool)
    flags[ranges(firsts, stops - firsts)[1]] = True
    return flags


def _running(flags: numpy.ndarray) -> numpy.ndarray:
    return numpy.concatenate([[0], flags.cumsum()])


def candidate_cuts(batch: Batch) -> Cuts:
    """Between two clauses, of which each says something and neither describes a noun."""
    cues, rules = batch.language.cues, batch.language.cut_rules
    size = batch.word_count
    _, firsts, stops = batch.markers
    pause, conjunction = _among(batch, cues.pauses), _among(batch, cues.conjunctions)
    edge = numpy.append(False, pause)
    edge[0] = edge[batch.stops] = True
    edges = edge.nonzero()[0]

    framing = ~_markers_of(batch, _SAYING)
    frame = _covered(size, firsts[framing], stops[framing]) | conjunction
    sources = firsts[_markers_of(batch, ("attribution",)) & edge[firsts]]
    ends = edges[edges.searchsorted(sources, "right")]
    short = ends - sources <= _LONGEST_SOURCE
    frame |= _covered(size, sources[short], ends[short])
    content = _running((batch.letters > 0) & ~frame)
    linking = conjunction.copy()
    linking[firsts[_markers_of(batch, _LINKING)]] = True

    after_mark = numpy.roll(_among(batch, rules.marks), 1)
    opens = after_mark.copy()
    if rules.at_bare_links:
        opens |= linking & ~numpy.roll(pause | frame, 1)
    opens &= ~(pause | _among(batch, rules.never_before))
    opens &= ~_covered(size, firsts + 1, stops)
    at = opens.nonzero()[0]
    first, stop = (ends[batch.unit_of_word[at]] for ends in (batch.firsts, batch.stops))
    inside = (at - first >= _MIN_SIDE) & (stop - at >= _MIN_SIDE)
    at, first, stop = at[inside], first[inside], stop[inside]
    previous = edges[edges.searchsorted(at) - 1]
    following = edges[edges.searchsorted(at, "right")]

    allowed = content[at] - content[first] >= rules.min_content
    allowed &= content[stop] - content[at] >= rules.min_content
    # A bare connective goes with the clause after it, and an aside with its own.
    bare = content[at] == content[previous]
    allowed &= ~bare | (linking[at] & ~conjunction[previous])
    number = numpy.uint64(hash_name("0"))
    allowed &= (batch.forms[at] != number) | (batch.forms[at - 2] != number)
    if rules.signals:
        signal = numpy.zeros(size, dtype=bool)
        signal[firsts[_markers_of(batch, rules.signals)]] = True
        signals = _running(signal)
        strong = numpy.roll(_among(batch, (";",)), 1)[at]
        allowed &= strong | (signals[following] > signals[previous])
    at, previous, following = at[allowed], previous[allowed], following[allowed]
    free = _free(batch, at, previous, after_mark[at] & linking[at])
    return Cuts(at[free], previous[free], following[free], content)


def _free(
    batch: Batch, at: numpy.ndarray, previous: numpy.ndarray, linked: numpy.ndarray
) -> numpy.ndarray:
    """Whether each place is outside titles, brackets and dependent clauses."""
    is_dependent = batch.language.cut_rules.is_dependent
    units = batch.unit_of_word[at]
    text_firsts = batch.text_firsts.tolist()
    free, current = [], -1
    for doc, unit, place, back, has_link in zip(
        batch.doc_of_unit[units].tolist(),
        units.tolist(),
        batch.place_of_word[at].tolist(),
        (at - previous).tolist(),
        linked.tolist(),
    ):
        if unit != current:
            current, indexed = unit, batch.texts[doc]
            text, starts, first = indexed.lower, indexed.word_starts, text_firsts[unit]
            end = indexed.word_ends[first + int(batch.lengths[unit]) - 1]
            enclosed = [m.span() for m in _ENCLOSED.finditer(text, starts[first], end)]
        here, before = starts[first + place], starts[first + place - back]
        barred = bool(enclosed) and any(start < here < stop for start, stop in enclosed)
        if is_dependent and not barred:
            # After a dependent clause, the main one goes on, unless a link opens another.
            barred = is_dependent(text[here : here + 60]) or (
                not has_link and back < place and is_dependent(text[before:here])
            )
        free.append(not barred)
    return numpy.array(free, dtype=bool)
