import json
import random

import numpy
import pytest
import spacy
from collection.samples import ALONE, COSTLY, OTHER, ROOM, TEXTS, YARDS

from spacy_argmine import key_points
from spacy_argmine.collection import grouping
from spacy_argmine.collection.copies import originals, signature, wording
from spacy_argmine.collection.totals import Totals
from spacy_argmine.record import to_record

pytestmark = pytest.mark.usefixtures("stand_in_encoder")


def quoted(points, texts):
    return [
        (
            point["side"],
            point["documents"],
            sorted(texts[m["doc"]][m["start"] : m["end"]] for m in point["members"]),
        )
        for point in points
    ]


def test_each_side_has_its_recurring_arguments(nlp):
    points = key_points(nlp.pipe(TEXTS), "parking")
    assert quoted(points, TEXTS) == [
        ("against", 3, sorted(COSTLY)),
        ("for", 2, sorted(ROOM)),
        ("against", 2, sorted(YARDS)),
    ]
    for point, texts in zip(points, (COSTLY, ROOM, YARDS)):
        assert list(point) == ["text", "side", "documents", "members"]
        assert point["text"] in texts
        assert list(point["members"][0]) == ["doc", "start", "end"]
    assert json.loads(json.dumps(points)) == points


def test_without_a_topic_the_units_that_argue_are_grouped(nlp):
    texts = [*COSTLY, f"{ALONE}\n{OTHER}", f"{YARDS[0]}\n{OTHER}"]
    assert quoted(key_points(nlp.pipe(texts)), texts) == [(None, 3, sorted(COSTLY))]


def test_records_give_what_docs_give_and_a_failed_one_keeps_its_place(nlp):
    docs = list(nlp.pipe(TEXTS))
    records = json.loads(json.dumps([to_record(doc) for doc in docs]))
    assert key_points(records, "parking") == key_points(docs, "parking")
    shifted = key_points([{"id": "x", "error": "not text"}, *records], "parking")
    assert [member["doc"] for member in shifted[0]["members"]] == [1, 2, 3]


def test_documents_are_counted_and_not_sentences(nlp):
    texts = ["\n".join(COSTLY[:2]), COSTLY[2], "\n".join(YARDS)]
    points = key_points(nlp.pipe(texts), "parking")
    assert quoted(points, texts) == [("against", 2, sorted(COSTLY))]


@pytest.mark.parametrize(
    "repost",
    [
        "{}",
        "Репост: {}!!! 👍",
        "@ivan_petrov {} https://example.org/a-long-address/of-the-post?id=1234567",
        f"{OTHER}\n{{}}\nВот что пишет мой сосед, и добавить мне к этому совсем нечего.",
    ],
)
def test_reposts_are_members_but_count_once(nlp, repost):
    copies = [repost.format(YARDS[0])] * 5
    assert key_points(nlp.pipe([YARDS[0], *copies]), "parking") == []
    [point] = key_points(nlp.pipe([*copies, *YARDS]), "parking")
    assert (point["documents"], len(point["members"])) == (2, 7)


def test_a_repost_with_one_passage_reworded_counts_once(nlp):
    rest = "\n".join(TEXTS[3:])
    texts = [f"{rest}\n{COSTLY[1]}", f"{rest}\n{COSTLY[2]}"]
    assert key_points(nlp.pipe(texts), "parking") == []


def test_two_people_may_write_the_same_short_passage(nlp):
    texts = [f"Это дорого.\n{OTHER}", f"{ALONE}\nЭто дорого."]
    [point] = key_points(nlp.pipe(texts), "parking")
    assert (point["text"], point["documents"]) == ("Это дорого.", 2)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_the_documents_changes_nothing(nlp, seed):
    texts = [*TEXTS, COSTLY[0].upper().replace("ДОРОГО", "дорого"), YARDS[1]]
    shuffled = random.Random(seed).sample(texts, len(texts))
    first, second = (key_points(nlp.pipe(x), "parking") for x in (texts, shuffled))
    assert quoted(first, texts) == quoted(second, shuffled) and len(first) == 3
    assert [p["text"] for p in first] == [p["text"] for p in second]


@pytest.mark.parametrize("texts", [[], [""], [OTHER, OTHER], ["🙂", "!"], COSTLY[:1]])
def test_too_little_gives_no_key_points(nlp, texts):
    assert key_points(nlp.pipe(texts)) == key_points(nlp.pipe(texts), "parking") == []


def test_bad_input_names_the_cause(nlp):
    doc, bare = nlp(COSTLY[0]), spacy.blank("ru")(COSTLY[0])
    with pytest.raises(ValueError, match="no topic 'trams'. Its topics are: 'parking'"):
        key_points([doc], "trams")
    with pytest.raises(ValueError, match="Document 1 has no topic .* topics="):
        key_points([doc, bare], "parking")
    with pytest.raises(ValueError, match="Document 0 has no units"):
        key_points([bare])
    with pytest.raises(TypeError, match="not one Doc"):
        key_points(doc)
    with pytest.raises(TypeError, match="item 0 is a str.*nlp.pipe"):
        key_points(COSTLY)


def test_one_name_for_two_claims_is_not_added_up(nlp):
    record = to_record(nlp(COSTLY[0]))
    other = record | {"id": "b", "topic_claims": {"parking": "Парковка бесплатна"}}
    with pytest.raises(ValueError, match="b: its topic 'parking' is 'Парковка беспл"):
        Totals([record, other])


@pytest.mark.parametrize("sample", [60, 3000])
def test_a_sample_finds_the_groups_and_leaves_noise_out(monkeypatch, sample):
    monkeypatch.setattr(grouping, "SAMPLE", sample)
    generator = numpy.random.default_rng(0)
    truth = numpy.repeat([0, 1, 2, 3], [250, 100, 50, 20])
    centres = generator.normal(size=(4, 384)) * [[1], [1], [1], [0]]
    vectors = centres[truth] + generator.normal(size=(len(truth), 384))
    labels = grouping.group(vectors.astype("float32")).labels
    assert len(set(labels)) == len(set(zip(truth, labels))) == 4
    assert set(labels[truth == 3]) == {grouping.LEFT_OUT}


@pytest.mark.parametrize(
    "letters", ["абвгдежзиклмнопрстуф", "的一是在不了有和人这中大为上个国我以要他"]
)
def test_a_small_edit_makes_a_near_copy_and_a_shared_half_does_not(letters):
    generator = random.Random(0)
    sources, edited, halves = [], [], []
    for _ in range(100):
        text, new = ("".join(generator.choices(letters, k=200)) for _ in range(2))
        at = generator.randrange(190)
        sources.append(text)
        edited.append(f"{text[:at]} {new[:4]}, {text[at + 4 :].upper()}")
        halves.append(text[:100] + new[100:])
    found = originals([signature(wording(x)) for x in sources + edited + halves])
    assert found == [*range(100), *range(100), *range(200, 300)]


def test_context_and_documents_without_text_make_no_key_point(nlp):
    records = [to_record(doc) for doc in nlp.pipe(TEXTS)]
    empty = {"id": "empty", "lang": "ru", "text": ""}
    assert key_points([*records, empty]) == key_points(records) != []
    for unit in (unit for record in records for unit in record["adus"]):
        unit["label"] = ""
    assert key_points(records) == []
