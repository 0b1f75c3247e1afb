"""Finding the passages that may be on a topic, with the first layers of a small encoder."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy
import srsly
from spacy.util import minibatch, registry

from ....errors import import_extra
from ....lang import get_profile
from ...topics import Finder, Pair
from ..encoder import DEFAULT_ENCODER, encoder_folder, get_encoder

Weights = dict[str, Any]

LAYERS = 4
WEIGHTS = get_profile("xx").weights_path("topic_finder")
_TEXTS_AT_ONCE = 64
_NEVER = -1e4  # a padded place loses every maximum and softmax


class Pieces(NamedTuple):
    """The word pieces of some texts or claims, as tensors padded to one length."""

    padding: Any
    counts: Any
    directions: Any  # in which pieces of like meaning lie close
    shares: Any  # how much each says of the subject: "masks" more than "are useful"
    whole: Any  # the direction of the subject

    @classmethod
    def of(cls, states: list[numpy.ndarray], weights: Weights, role: str) -> "Pieces":
        torch = import_extra("torch", "transformers")
        unit = partial(torch.nn.functional.normalize, dim=-1)
        counts = torch.tensor(list(map(len, states)))
        rows = [torch.from_numpy(own).float() - weights["mean"] for own in states]
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        padding = torch.arange(padded.shape[1]) >= counts[:, None]
        projected = padded @ weights["piece"]
        sizes = (projected.norm(dim=2) + 1e-6).log()
        gate = padded @ weights[role][:-1] + sizes * weights[role][-1]
        shares = gate.masked_fill(padding, _NEVER).softmax(1)
        whole = (shares[:, :, None] * padded).sum(1) @ weights["whole"]
        return cls(padding, counts, unit(projected), shares, unit(whole))


def likeness(texts: Pieces, claims: Pieces, weights: Weights) -> Any:
    """A row for each text, and a column for each claim."""
    torch = import_extra("torch", "transformers")
    matches = torch.einsum("tid,cjd->ticj", texts.directions, claims.directions)
    best = matches.masked_fill(texts.padding[:, :, None, None], _NEVER).amax(1)
    cues = torch.broadcast_tensors(
        (best * claims.shares).sum(2),
        (best * claims.shares).amax(2) / claims.shares.amax(1),
        texts.whole @ claims.whole.T,
        texts.counts.log()[:, None],
        1 / texts.counts[:, None],
        claims.counts.log(),
        torch.ones(1),
    )
    return torch.stack(cues, 2) @ weights["slopes"]


def pair_likenesses(
    states_of: Callable[[list[str]], list[numpy.ndarray]],
    pairs: Sequence[Pair],
    weights: Weights,
) -> numpy.ndarray:
    claims = sorted({pair.claim for pair in pairs})
    claim_states = dict(zip(claims, states_of(claims)))
    places = defaultdict(list)
    for i, pair in enumerate(pairs):
        places[pair.text].append(i)
    found = numpy.zeros(len(pairs))
    for texts in minibatch(sorted(places, key=len), _TEXTS_AT_ONCE):
        asked = sorted({pairs[i].claim for text in texts for i in places[text]})
        table = likeness(
            Pieces.of(states_of(texts), weights, "text"),
            Pieces.of([claim_states[claim] for claim in asked], weights, "claim"),
            weights,
        )
        for text, row in zip(texts, table.tolist()):
            by_claim = dict(zip(asked, row))
            found[places[text]] = [by_claim[pairs[i].claim] for i in places[text]]
    return found


@lru_cache(maxsize=1)
def _bundled() -> tuple[str, Weights]:
    """The encoder's fingerprint, and the weights."""
    torch = import_extra("torch", "transformers")
    saved: Any = srsly.read_msgpack(WEIGHTS)
    weights = {name: torch.tensor(a).float() for name, a in saved["weights"].items()}
    return saved["fingerprint"], weights


def _closeness(pairs: Sequence[Pair], *, threshold: float) -> numpy.ndarray:
    encoder, (fingerprint, weights) = get_encoder(DEFAULT_ENCODER, LAYERS), _bundled()
    if encoder.fingerprint != fingerprint:
        raise ValueError(
            f"The finder of passages was trained on the encoder '{DEFAULT_ENCODER}', "
            f"and '{encoder_folder()}' is another. Use that encoder, or set the "
            "component's `finder` to null."
        )
    return pair_likenesses(encoder.piece_states, pairs, weights) - threshold


@registry.misc("spacy_argmine.TopicFinder.v1")
def make_topic_finder(threshold: float = 0.0) -> Finder:
    """A lower `threshold` lets more passages through to the model."""
    return partial(_closeness, threshold=threshold)
