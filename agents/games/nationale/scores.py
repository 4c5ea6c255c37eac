"""How good a Nationale position looks: by the hand-made score, or by the value network."""

from typing import Any, NamedTuple

import numpy as np

from solitaire_agents.games.nationale.features import list_features
from solitaire_agents.models.network import MAX_FEATURES, Network, evaluate
from solitaire_agents.search.evaluator import weighted_sum
from solitaire_env.compiler import Array, implements, kernel, local_array, operation, wide
from solitaire_env.core.moves import ACE_PILE, KING_PILE
from solitaire_env.games.nationale.rules import (
    CARDS_LEFT,
    COLUMNS,
    are_neighbours,
    fits_foundation,
    start,
)

_LOGITS_A_POINT = 0.5


class Habits(NamedTuple):
    """The hand-made score's points."""

    empty_column: float = 5.0
    break_on_next_card: float = -0.2
    """For each break that lies on a card which a foundation is waiting for."""
    break_in_column: float = -3.0
    """For two touching cards that are not neighbours in suit."""
    card_left: float = -2.0


@operation
def score(judge: Any, state: Array) -> float:
    raise NotImplementedError


@implements(score, Habits)
def _hand_made_score(judge: Habits, state: Array) -> float:
    breaks = empty = burying = 0
    for column in range(COLUMNS):
        first, end = start(state, column), start(state, column + 1)
        empty += first == end
        breaks_on_top = 0
        for index in range(end - 2, first - 1, -1):
            card = wide(state[index])
            breaks_on_top += not are_neighbours(card, wide(state[index + 1]))
            is_next = fits_foundation(state, card, ACE_PILE) | fits_foundation(
                state, card, KING_PILE
            )
            burying += breaks_on_top * is_next
        breaks += breaks_on_top
    return weighted_sum(judge, (empty, burying, breaks, wide(state[CARDS_LEFT])))


@kernel
def prior(state: Array) -> float:
    """The logit that the network corrects. Alone, it has false peaks that trap the search."""
    return _LOGITS_A_POINT * _hand_made_score(Habits(5.0, 0.0, -3.0, -2.0), state)


@implements(score, Network)
def _learned_score(judge: Network, state: Array) -> float:
    features = local_array(MAX_FEATURES, np.int32)
    return prior(state) + evaluate(judge, features[: list_features(state, features)])
