"""What the value network is told of a Nationale position.

A chain is a stretch of a column whose cards are neighbours in suit, and its depth is the number
of chains on top of it. Each block below is a table of rows, its last part varying fastest.
"""

import numpy as np

from solitaire_env.compiler import Array, append, fill, inline, kernel, local_array, wide
from solitaire_env.core.cards import DECK, suit
from solitaire_env.core.moves import ACE_PILE, KING_PILE
from solitaire_env.games.nationale.rules import (
    CARDS,
    CARDS_LEFT,
    COLUMNS,
    are_neighbours,
    built_field,
    neighbours,
    start,
    turn_on,
)

WAITS = 8
FAR = 4
"""Depths are cut off here. A card that is in no column is one deeper."""

_TOTALS = 1  # Empty columns x cards left / 4.
_SUIT = _TOTALS + 7 * 27  # Ace pile's height x king pile's height.
_COLUMN = _SUIT + 14 * 14  # Chains x height.
_CHAIN_TOP = (
    _COLUMN + 9 * 16
)  # Depth x length x its top card's wait x its nearest landing x bottom.
_CHAIN_WAITS = (
    _CHAIN_TOP + 5 * 4 * WAITS * 6 * 2
)  # Depth x waits of its top, its foot, the card under.
ROWS = _CHAIN_WAITS + 5 * WAITS * WAITS * (WAITS + 1)


@inline
def wait_of(state: Array, card: int) -> int:
    """How many cards must be built before this one can be, on the nearer of its two piles."""
    wait = WAITS - 1
    for pile in range(ACE_PILE, KING_PILE + 1):
        ahead = turn_on(pile, card) - state[built_field(pile, suit(card))]
        wait = min(wait, ahead if ahead >= 0 else wait)
    return wait


@inline
def measure_depths(state: Array, depths: Array, shallowest: Array) -> None:
    """Write the depth of each place in the columns, and the least depth of each card."""
    fill(shallowest, FAR + 1)
    for column in range(COLUMNS):
        depth, above = -1, -DECK
        for index in range(start(state, column + 1) - 1, start(state, column) - 1, -1):
            card = wide(state[index])
            is_chain_top = not are_neighbours(card, above)
            depth += is_chain_top
            depths[index], above = depth, card
            # Only a chain's top card can be landed on before the chain is taken apart.
            shallowest[card] = min(shallowest[card], min(depth + (not is_chain_top), FAR))


@kernel
def list_features(state: Array, features: Array) -> int:
    """List the position's features and return their count."""
    depths, shallowest = local_array(CARDS, np.int8), local_array(DECK, np.int8)
    measure_depths(state, depths, shallowest)
    count = append(features, 0, 0)
    empty = 0
    for column in range(COLUMNS):
        first, end = start(state, column), start(state, column + 1)
        if first == end:
            empty += 1
            continue
        shape = 16 * min(depths[first], 8) + min(end - first, 15)
        count = append(features, count, _COLUMN + shape)
        top = end - 1
        while top >= first:
            foot = top
            while foot > first and depths[foot - 1] == depths[top]:
                foot -= 1
            card, depth = wide(state[top]), min(depths[top], FAR)
            below, above = neighbours(card)
            wait = wait_of(state, card)
            row = (4 * depth + min(top - foot, 3)) * WAITS + wait
            row = (6 * row + min(shallowest[below], shallowest[above])) * 2 + (foot == first)
            count = append(features, count, _CHAIN_TOP + row)
            row = (WAITS * depth + wait) * WAITS + wait_of(state, wide(state[foot]))
            under = wait_of(state, wide(state[foot - 1])) if foot > first else WAITS
            count = append(features, count, _CHAIN_WAITS + row * (WAITS + 1) + under)
            top = foot - 1
    for pile in range(4):
        heights = 14 * state[built_field(ACE_PILE, pile)] + state[built_field(KING_PILE, pile)]
        count = append(features, count, _SUIT + heights)
    return append(features, count, _TOTALS + 27 * min(empty, 6) + (state[CARDS_LEFT] >> 2))
