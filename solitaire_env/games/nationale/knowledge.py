"""What the player of Nationale knows: everything, since every card is face up."""

import numpy as np

from solitaire_env.compiler import Array, any_set, fill, implements, inline, local_array
from solitaire_env.core import operations
from solitaire_env.core.cards import DECK, suit
from solitaire_env.core.piles import ACE_PILE, KING_PILE
from solitaire_env.core.rng import mix
from solitaire_env.games.nationale.rules import (
    BUILT,
    CARDS,
    COLUMNS,
    Nationale,
    built_field,
    height,
    start,
    turn_on,
)


@inline
def column_key(state: Array, column: int) -> int:
    key = 0
    for index in range(start(state, column), start(state, column + 1)):
        key = key * 0x2545F4914F6CDD1D + state[index] + 1
    return mix(key)


@inline
def foundations_key(state: Array) -> int:
    heights = 0
    for field in range(BUILT, BUILT + 8):
        heights = (heights << 4) | state[field]
    return mix(~heights)


@implements(operations.position_key, Nationale)
def position_key(rules: Nationale, state: Array) -> int:
    # A sum rather than an exclusive or, under which two equal columns would cancel.
    key = foundations_key(state)
    for column in range(COLUMNS):
        key += column_key(state, column)
    return key


@implements(operations.is_sound, Nationale)
def is_sound(rules: Nationale, state: Array) -> bool:
    if start(state, 0) != 0 or start(state, COLUMNS) > CARDS:
        return False
    for column in range(COLUMNS):
        if height(state, column) < 0:
            return False
    if any_set(state[start(state, COLUMNS) : CARDS]) or any_set(state[BUILT + 8 :]):
        return False
    copies = local_array(DECK, np.int8)
    fill(copies, 0)
    for card in state[: start(state, COLUMNS)]:
        if not 0 <= card < DECK:
            return False
        copies[card] += 1
    for card in range(DECK):
        for pile in range(ACE_PILE, KING_PILE + 1):
            built = state[built_field(pile, suit(card))]
            if not 0 <= built <= 13:
                return False
            copies[card] += built > turn_on(pile, card)
        if copies[card] != 2:
            return False
    return True
