"""Small corpora for the papers' methods."""

import random

import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

SCORER = "paragraph_arg_scorer"
CLASSIFIER = "adu_stance_classifier"
YES, NO = "argumentative", "non_argumentative"


class SplitAtSpaces:
    """Gives "我们 必须" the text "我们必须" and two tokens."""

    def __init__(self, vocab):
        self.vocab = vocab

    def __call__(self, text):
        words = [word for word in text.replace("\n", " \n ").split(" ") if word]
        return Doc(self.vocab, words=words, spaces=[False] * len(words))


def scorer(method, lang="zh", **config):
    nlp = spacy.blank(lang)
    nlp.tokenizer = SplitAtSpaces(nlp.vocab)
    nlp.add_pipe(SCORER, config={"method": method, **config})
    return nlp


def raw_scores(nlp, text):
    doc = nlp(text)
    return [span._.arg_raw_score for span in doc.spans["arg_paragraphs"]]


def paragraph_labels(nlp, text):
    doc = nlp(text)
    return [span.label_ for span in doc.spans["arg_paragraphs"]]


def paragraph_examples(nlp, rows):
    examples = []
    for text, label in rows:
        gold = nlp.make_doc(text)
        gold.spans["arg_paragraphs"] = [Span(gold, 0, len(gold), label)]
        examples.append(Example(nlp.make_doc(text), gold))
    return examples


OPENINGS = {"mcl": "Я считаю, что", "pro": "Кроме того,", "opp": "Однако"}
CLAUSES = (
    "новый парк нужен городу.",
    "жители часто гуляют вечером.",
    "стройка обойдётся дорого.",
    "дети любят шумные игры.",
    "автобусы ходили редко.",
)


def stance_doc(nlp, units):
    doc = nlp.make_doc(" ".join(text for text, _ in units))
    spans, start = [], 0
    for text, label in units:
        spans.append(doc.char_span(start, start + len(text), label))
        start += len(text) + 1
    doc.spans["adus"] = spans
    return doc


def stance_docs(nlp, labels=tuple(OPENINGS), count=24):
    """Texts in which a unit's opening words give its label away."""
    rng = random.Random(0)
    return [
        stance_doc(
            nlp,
            [
                (f"{OPENINGS[label]} {rng.choice(CLAUSES)}", label)
                for label in rng.sample(labels, len(labels))
            ],
        )
        for _ in range(count)
    ]


def classifier(lang="ru", **settings):
    nlp = spacy.blank(lang)
    model = {"@architectures": "spacy_argmine.FishchevaModel.v1", **settings}
    nlp.add_pipe(CLASSIFIER, config={"model": model})
    return nlp


def train(nlp, docs):
    nlp.initialize(lambda: [Example(nlp.make_doc(doc.text), doc) for doc in docs])
    return nlp
