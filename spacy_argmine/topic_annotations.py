"""How stances to topics are stored on a Doc, and the extensions that read them.

The Doc's own are the one row of `doc.spans["topic_stance"]`, whose span is the whole
text. Those of its units are the column `topics` of their group.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, TypedDict

from spacy.tokens import Doc, Span, SpanGroup

from .annotations import (
    ADUS,
    TOPIC_LABELS,
    TOPICS,
    Evidence,
    check_not_lost,
    find_group,
    find_unit,
    store,
    stored_column,
    stored_value,
)
from .span_groups import remember, whole_groups


class TopicStance(TypedDict):
    label: str
    scores: dict[str, float] | None  # None for a label that was set by hand


# By the topic's name. A bare label stands for a stance without scores.
Given = Mapping[str, str | Mapping[str, Any]]


def store_topics(
    doc: Doc,
    stances: Given,
    claims: Mapping[str, str] | None = None,
    evidence: Mapping[str, Sequence[Evidence]] | None = None,
) -> None:
    """Replace the Doc's own stances. A topic without a claim is its own."""
    checked = _checked(stances)
    row = {
        "topics": checked,
        "claims": {name: (claims or {}).get(name, name) for name in checked},
        "evidence": [
            {**passage, "topic": name}
            for name in checked
            for passage in (evidence or {}).get(name, ())
        ],
    }
    if len(doc):
        whole = Span(doc, 0, len(doc), TOPICS)
        store(doc, TOPICS, TOPICS, [whole], **{k: [v] for k, v in row.items()})
    else:  # spaCy can't read an empty span back from JSON
        store(doc, TOPICS, TOPICS, [])
        doc.spans[TOPICS].attrs["empty_text"] = row


def store_unit_topics(doc: Doc, stances: Sequence[Given], key: str = ADUS) -> None:
    """Replace the stances of the units under `key`, given in the group's order."""
    group = whole_groups(doc)[key]
    if len(stances) != len(group):
        raise ValueError(
            f"doc.spans['{key}'] has {len(group)} units, but {len(stances)} were given "
            "stances to topics."
        )
    checked = list(map(_checked, stances))
    # Stored anew, since the group may be the user's own, or have been added to.
    relations = group.attrs.get("relations")
    columns = {
        name: stored_column(group, name)
        for name in ("scores", "evidence")
        if name in group.attrs
    }
    store(doc, key, ADUS, list(group), topics=checked, **columns)
    if relations is not None:
        doc.spans[key].attrs["relations"] = relations
    remember(doc, key)


def unit_stances(group: SpanGroup) -> list[dict[str, TopicStance]]:
    """Those of each unit, in the group's order."""
    return [deepcopy(stances or {}) for stances in stored_column(group, "topics")]


def _checked(stances: Given) -> dict[str, TopicStance]:
    if not isinstance(stances, Mapping):
        raise ValueError(
            f"Stances to topics are a dict such as {{'parking': 'for'}}, not {stances!r}."
        )
    checked: dict[str, TopicStance] = {}
    for name, given in stances.items():
        stance: Any = given if isinstance(given, Mapping) else {"label": given}
        label, scores = stance.get("label"), stance.get("scores")
        if not isinstance(name, str):
            raise ValueError(f"A topic's name is a string, not {name!r}.")
        if label not in TOPIC_LABELS:
            raise ValueError(
                f"The stance to '{name}' is one of {', '.join(TOPIC_LABELS)}, "
                f"not {label!r}."
            )
        checked[name] = {
            "label": str(label),
            "scores": scores and {key: float(p) for key, p in scores.items()},
        }
    return checked


def _own(doc: Doc, column: str) -> Any:
    group = find_group(doc, TOPICS)
    if group is None or "kind" not in group.attrs:
        check_not_lost(doc, TOPICS)
        return None
    if not len(group):
        return deepcopy(group.attrs.get("empty_text", {}).get(column))
    # Offsets of tokens, since the span itself may be out of line after retokenizing.
    whole = [0], [doc[-1].idx + len(doc[-1])]
    if (list(group.attrs["starts"]), list(group.attrs["ends"])) != whole:
        raise ValueError(
            "This Doc was joined from several, and their stances to topics are not its "
            "own. Run 'topic_stance_classifier' on it. Its units keep theirs."
        )
    return deepcopy(group.attrs[column][0])


def get_doc_stances(doc: Doc) -> dict[str, TopicStance]:
    return _own(doc, "topics") or {}


def set_doc_stances(doc: Doc, stances: Given) -> None:
    """Evidence that spoke for an old label is dropped."""
    old, new = get_doc_stances(doc), _checked(stances)
    evidence = {
        name: passages
        for name, passages in get_evidence(doc).items()
        if name in new and new[name]["label"] == old[name]["label"]
    }
    store_topics(doc, new, get_claims(doc), evidence)


def get_claims(doc: Doc) -> dict[str, str]:
    return _own(doc, "claims") or {}


def get_evidence(doc: Doc) -> dict[str, list[Evidence]]:
    found: dict[str, list[Evidence]] = {name: [] for name in get_claims(doc)}
    for passage in _own(doc, "evidence") or ():
        found[passage.pop("topic")].append(passage)
    return found


def get_unit_stances(span: Span) -> dict[str, TopicStance]:
    return deepcopy(stored_value(ADUS, "topics", span) or {})


def set_unit_stances(span: Span, stances: Given) -> None:
    key, index = find_unit(span)
    every: list[Any] = unit_stances(span.doc.spans[key])
    every[index] = stances
    store_unit_topics(span.doc, every, key)


def register_extensions() -> None:
    Span.set_extension(
        "topic_stance", getter=get_unit_stances, setter=set_unit_stances, force=True
    )
    Doc.set_extension(
        "topic_stance", getter=get_doc_stances, setter=set_doc_stances, force=True
    )
    Doc.set_extension("topic_claims", getter=get_claims, force=True)
    Doc.set_extension("topic_evidence", getter=get_evidence, force=True)
