"""The tuned entailment model: its mechanics on a tiny one, then the bundled weights."""

import numpy
import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from thinc.api import Adam
from topics.models import LABELLED, PARKING, examples_of, save_tiny_model

import spacy_argmine
from spacy_argmine.models.topics import Pair

transformers = pytest.importorskip("transformers")

NAME = "topic_stance_classifier"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"))


def untrained(folder):
    nlp = spacy.blank("ru")
    model = {"@architectures": "spacy_argmine.TopicStanceModel.v1", "name": folder}
    nlp.add_pipe(NAME, config={"model": model, "finder": None, "topics": PARKING})
    return nlp


@pytest.fixture(scope="module")
def trained(tiny):
    spacy.util.fix_random_seed(0)
    nlp = untrained(tiny)
    examples, optimizer = examples_of(nlp), Adam(0.02)
    nlp.initialize(lambda: examples)
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    return nlp


def stances(nlp, texts=LABELLED):
    return [doc._.topic_stance["parking"] for doc in nlp.pipe(texts)]


def test_it_learns_and_keeps_what_it_learned(trained, tmp_path):
    assert [stance["label"] for stance in stances(trained)] == list(LABELLED.values())
    trained.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert stances(loaded) == stances(trained)
    loaded.initialize(lambda: examples_of(loaded))
    assert stances(loaded) == stances(trained)
    loaded.get_pipe(NAME).initialize(lambda: examples_of(loaded), from_scratch=True)
    assert stances(loaded) != stances(trained)


def test_untrained_it_follows_the_entailment_model_whatever_it_shares(tiny, trained):
    nlp = untrained(tiny)
    nlp.initialize()
    stances(trained)
    pairs = [Pair(text * n, PARKING["parking"]) for text in LABELLED for n in (1, 9)]
    rows = nlp.get_pipe(NAME).model.predict(pairs)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny)
    for pair, row in zip(pairs, rows):
        entailed, _, contradicted = model(**tokenizer(*pair, return_tensors="pt"))[0][0]
        expected = 0.4 * (entailed - contradicted).item()
        assert numpy.log(row[0] / row[1]) == pytest.approx(expected, abs=1e-4)


def test_another_model_has_no_weights_and_is_refused_by_saved_ones(trained, tmp_path):
    other = untrained(save_tiny_model(tmp_path, seed=1))
    with pytest.raises(
        ValueError, match="not trained.*spacy-argmine config topic_stance"
    ):
        other("Пусть платят.")
    other.get_pipe(NAME).from_bytes(trained.get_pipe(NAME).to_bytes())
    with pytest.raises(ValueError, match="trained on the model .* is another"):
        other("Пусть платят.")


def test_spacy_train_runs_the_config(tiny, tmp_path, request):
    docs = [example.reference for example in examples_of(spacy.blank("ru"))]
    DocBin(docs=docs).to_disk(corpus := tmp_path / "corpus.spacy")
    config = spacy.util.load_config(
        request.config.rootpath / "configs/topic_stance.cfg"
    )
    config["components"][NAME]["finder"] = None
    config["components"][NAME]["model"]["name"] = tiny
    config["paths"] = {"train": str(corpus), "dev": str(corpus)}
    config["training"] |= {"max_epochs": 41}
    config["training"]["optimizer"]["learn_rate"] = 0.02
    config.to_disk(tmp_path / "config.cfg")
    train(tmp_path / "config.cfg", tmp_path)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["topic_macro_f"] == 1


# Each claim with its reverse, and texts that are for it, against it and unrelated.
CASES = {
    "ru": (
        "Городу нужен новый трамвай",
        "Городу не нужен новый трамвай",
        "Трамвай не стоит в пробках и не дымит, давно пора строить.",
        "Трамвай обойдётся в миллиарды, а ездить на нём будет некому.",
        "Тесто для пирога нужно оставить в тёплом месте на два часа.",
    ),
    "zh": (
        "图书馆应该延长开放时间",
        "图书馆不应该延长开放时间",
        "图书馆开放时间长一点，上班族下了班也能去看书，真是好事。",
        "晚上图书馆根本没几个人，开到半夜纯属浪费电。",
        "做面包的时候，先把面粉、酵母和温水揉成光滑的面团，盖上湿布发酵到两倍大。然后分成小块，刷上蛋液，撒一点芝麻，放进预热好的烤箱，烤到表面金黄就可以了。",
    ),
}


@pytest.mark.parametrize("lang", CASES)
def test_turning_the_claim_round_turns_the_sides_round(lang):
    claim, reverse, *texts = CASES[lang]
    nlp = spacy_argmine.load(lang, topics={"claim": claim, "reverse": reverse})
    found = [
        [stance["label"] for stance in doc._.topic_stance.values()]
        for doc in nlp.pipe(texts)
    ]
    assert found == [["for", "against"], ["against", "for"], ["unrelated"] * 2]


def test_training_goes_on_from_the_bundled_weights():
    nlp = spacy.blank("ru")
    nlp.add_pipe(NAME, config={"topics": PARKING})
    text = "Парковку оплачивают в приложении."
    (before,) = stances(nlp, [text])
    examples = examples_of(nlp, {text: "against"})
    nlp.initialize(lambda: examples)
    assert stances(nlp, [text]) == [before]
    nlp.update(examples, sgd=Adam(1e-4))
    (after,) = stances(nlp, [text])
    assert after["scores"]["against"] > before["scores"]["against"]


def test_the_finder_scores_a_pair_alike_in_any_batch():
    finder = spacy.registry.misc.get("spacy_argmine.TopicFinder.v1")()
    texts = [text for case in CASES.values() for text in case[2:]]
    pairs = [Pair(text, case[0]) for text in texts for case in CASES.values()]
    alone = [finder([pair])[0] for pair in pairs]
    assert finder(pairs) == pytest.approx(alone, abs=0.02)


@pytest.mark.parametrize("lang", CASES)
def test_the_finder_rejects_a_long_passage_on_another_subject(lang):
    finder = spacy.registry.misc.get("spacy_argmine.TopicFinder.v1")()
    claim, _, related, _, unrelated = CASES[lang]
    own, other = finder([Pair(text * 4, claim) for text in (related, unrelated)])
    assert own > 0 > other
