"""Makes the bundled tables of Chow's methods from paragraphs that argue and that don't."""

from collections.abc import Iterable
from typing import Any

import rjieba
import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.training import Example

from scripts.data.real_texts import real_texts
from scripts.data.written_texts import own_texts
from spacy_argmine.annotations import PARAGRAPH_LABELS, PARAGRAPHS
from spacy_argmine.formats.lcmc import Paragraph
from spacy_argmine.lang import get_profile
from spacy_argmine.text.normalize import NormalText

SCORER = "paragraph_arg_scorer"
PARAGRAPHS_OF_A_TEXT = 2


def word_pipeline(keep_table: bool = False, **config: Any) -> Language:
    """A scorer for text that is cut into words already."""
    nlp = spacy.blank("zh")
    nlp.tokenizer = Tokenizer(nlp.vocab)
    nlp.config["initialize"]["components"][SCORER] = {"keep_table": keep_table}
    nlp.add_pipe(SCORER, config=config)
    return nlp


def word_docs(nlp: Language, paragraphs: Iterable[Paragraph]) -> list[Doc]:
    """A Doc for each paragraph, with the corpus's own words and tags."""
    return [
        Doc(
            nlp.vocab,
            words=[word.text for word in words],
            spaces=[False] * len(words),
            tags=[word.pos for word in words],
        )
        for words in (paragraph.words for paragraph in paragraphs)
    ]


def labelled_paragraphs() -> dict[str, list[Doc]]:
    """Those that the paragraph scorer learns from, in jieba's words, by their label."""
    nlp = spacy.blank("zh")
    found: dict[str, list[Doc]] = {label: [] for label in PARAGRAPH_LABELS}
    for doc in real_texts(nlp, "train") + own_texts(nlp):
        # A few from each text, or the top of the table would be single texts' topics.
        for span in list(doc.spans.get(PARAGRAPHS, ()))[:PARAGRAPHS_OF_A_TEXT]:
            words, tags = map(list, zip(*rjieba.tag(NormalText(span.text).cased)))
            found[span.label_].append(
                Doc(nlp.vocab, words, [False] * len(words), tags=tags)
            )
    return found


def fitted_scorer(method: str, editorials: list[Doc], reportage: list[Doc]) -> Any:
    nlp = word_pipeline(method=method)
    scorer: Any = nlp.get_pipe(SCORER)
    no_gold = [Example(doc, doc) for doc in editorials[:1]]
    scorer.initialize(lambda: no_gold, editorials=editorials, reportage=reportage)
    return scorer


def main() -> None:
    corpus = labelled_paragraphs().values()
    for method in ("word_ratio", "combined"):
        path = get_profile("zh").weights_path(method)
        size = path.write_bytes(fitted_scorer(method, *corpus).to_bytes())
        print(f"{path.name}: {size:,} bytes")


if __name__ == "__main__":
    main()
