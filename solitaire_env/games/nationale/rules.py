"""The rules of Nationale, and the state array that they work on."""

from typing import NamedTuple

import numpy as np

from solitaire_env.compiler import (
    Array,
    append,
    fill,
    implements,
    inline,
    kernel,
    local_array,
    lowest_bit,
    wide,
)
from solitaire_env.compiler.simd import copy_bytes
from solitaire_env.core import operations
from solitaire_env.core.cards import ACE, DECK, KING, card_of, rank, suit
from solitaire_env.core.moves import ACE_PILE, KING_PILE, pack, unpack
from solitaire_env.core.rng import shuffle


class Nationale(NamedTuple):
    direct: int


COLUMNS = 12
ROWS = 8
CARDS = 2 * DECK
DEALT = COLUMNS * ROWS
NO_CARD = -1
ORIGINS = COLUMNS + 8
"""Where a card can come from: the columns, the four ace piles and the four king piles."""
EVERY_COLUMN = (1 << COLUMNS) - 1

# Fields of the state. The columns lie end to end from index 0, each from its bottom card up, since
# one column may grow to any length. Unused places are zero, so equal positions have equal bytes.
BOUNDS = CARDS  # Column c is state[state[BOUNDS + c] : state[BOUNDS + c + 1]].
CARDS_LEFT = BOUNDS + COLUMNS
BUILT = CARDS_LEFT + 1  # Cards on each suit's ace pile, then on each suit's king pile.
STATE_SIZE = 128


@inline
def start(state: Array, column: int) -> int:
    return wide(state[BOUNDS + column])


@inline
def height(state: Array, column: int) -> int:
    return start(state, column + 1) - start(state, column)


@inline
def last_card(state: Array, column: int) -> int:
    card = wide(state[start(state, column + 1) - 1 & STATE_SIZE - 1])
    return card if height(state, column) else NO_CARD


@inline
def built_field(pile: int, suit: int) -> int:
    """Where the state counts the cards of a suit's `ACE_PILE` or `KING_PILE`."""
    return BUILT + 4 * (pile - ACE_PILE) + suit


@inline
def turn_on(pile: int, card: int) -> int:
    """How many cards go on a foundation before `card` does."""
    return rank(card) if pile == ACE_PILE else KING - rank(card)


@inline
def fits_foundation(state: Array, card: int, pile: int) -> bool:
    return bool(state[built_field(pile, suit(card))] == turn_on(pile, card))


@inline
def foundation_top(state: Array, pile: int, suit: int) -> int:
    built = state[built_field(pile, suit)]
    return card_of(built - 1 if pile == ACE_PILE else 13 - built, suit) if built else NO_CARD


@inline
def neighbours(card: int) -> tuple[int, int]:
    """The cards one rank below and above in suit, with King and Ace next to each other."""
    return card + (DECK - 4 if card < 4 else -4), card + (4 - DECK if card >= DECK - 4 else 4)


@inline
def are_neighbours(card: int, other: int) -> bool:
    gap = abs(card - other)
    return (gap == 4) | (gap == DECK - 4)


# Tables for `find_targets`, where a missing card is `_NOWHERE` and is its own neighbour.
_CARD_CODES, _NOWHERE = 64, NO_CARD & 63
_NEIGHBOURS = np.full((_CARD_CODES, 2), _NOWHERE, np.uint8)
_NEIGHBOURS[:DECK] = [neighbours(card) for card in range(DECK)]
_PILE_CARDS = np.full((8, 15), _NOWHERE, np.uint8)  # Each foundation's top card, by its height.
_PILE_CARDS[:4, 1:14] = np.arange(DECK).reshape(13, 4).T
_PILE_CARDS[4:, 1:14] = _PILE_CARDS[:4, 13:0:-1]


@implements(operations.deal, Nationale)
def deal(rules: Nationale, state: Array, generator: Array) -> None:
    deck = local_array(DEALT, np.int8)
    for index in range(DEALT):
        # One whole deck, then the second without its Aces and Kings.
        deck[index] = index if index < DECK else index - DECK + card_of(ACE + 1, 0)
    shuffle(deck, generator)
    fill(state, 0)
    fill(state[BUILT : BUILT + 8], 1)
    for index in range(DEALT):
        card = wide(deck[index])
        for pile in range(ACE_PILE, KING_PILE + 1):
            if deck[index] != NO_CARD and fits_foundation(state, card, pile):
                state[built_field(pile, suit(card))] += 1
                deck[index] = NO_CARD
    count = 0
    for column in range(COLUMNS):
        for index in range(column, DEALT, COLUMNS):
            if deck[index] != NO_CARD:
                count = append(state, count, deck[index])
        state[BOUNDS + column + 1] = count


@inline
def find_targets(state: Array, targets: Array) -> None:
    """For each of the `ORIGINS`, where its card can go: a bit a column, then its two piles."""
    takers = local_array(_CARD_CODES, np.uint16)  # The same, for each card.
    fill(takers, 0)
    cards = local_array(ORIGINS, np.uint8)
    for column in range(COLUMNS):
        card = cards[column] = last_card(state, column) & 63
        takers[_NEIGHBOURS[card, 0]] |= 1 << column
        takers[_NEIGHBOURS[card, 1]] |= 1 << column
    for pile in range(8):
        built = np.uint8(state[BUILT + pile])
        cards[COLUMNS + pile] = _PILE_CARDS[pile, built]
        takers[_PILE_CARDS[pile, built + 1]] |= 1 << COLUMNS + (pile >> 2)
    empty = takers[_NOWHERE] & EVERY_COLUMN
    for origin in range(ORIGINS):
        found = (takers[cards[origin]] | empty) & (-1 if origin < COLUMNS else EVERY_COLUMN)
        targets[origin] = 0 if cards[origin] == _NOWHERE else found


@inline
def _pile_of(origin: int) -> int:
    return ACE_PILE + (origin - COLUMNS >> 2)


@inline
def move_between(state: Array, origin: int, target: int) -> int:
    target = target if target < COLUMNS else ACE_PILE + target - COLUMNS
    if origin < COLUMNS:
        return pack(last_card(state, origin), origin, target)
    return pack(foundation_top(state, _pile_of(origin), origin & 3), _pile_of(origin), target)


@kernel
def list_targets(state: Array, targets: Array, moves: Array) -> int:
    """List `targets` as moves, with each card's moves to the foundations first."""
    count = 0
    for origin in range(ORIGINS):
        for left in targets[origin] & ~EVERY_COLUMN, targets[origin] & EVERY_COLUMN:
            while left:
                count = append(moves, count, move_between(state, origin, lowest_bit(left)))
                left &= left - 1
    return count


@implements(operations.legal_moves, Nationale)
def legal_moves(rules: Nationale, state: Array, moves: Array) -> int:
    targets = local_array(ORIGINS, np.int16)
    find_targets(state, targets)
    return list_targets(state, targets, moves)


@implements(operations.play, Nationale)
def play(rules: Nationale, state: Array, move: int) -> None:
    card, source, target = unpack(move)
    # The foundations act as a thirteenth column, past the end of the others.
    taken = start(state, source + 1) - 1 if source < COLUMNS else start(state, COLUMNS)
    put = start(state, min(target + 1, COLUMNS)) - (source < min(target + 1, COLUMNS))
    low, upwards = min(taken, put), put < taken  # The cards in between close the gap.
    copy_bytes(state, low + upwards, state, low + (not upwards), abs(put - taken))
    state[put] = card if target < COLUMNS else 0
    for column in range(COLUMNS):
        state[BOUNDS + column + 1] += np.int8(column >= target) - np.int8(column >= source)
    if source >= COLUMNS:
        state[built_field(source, suit(card))] -= 1
    if target >= COLUMNS:
        state[built_field(target, suit(card))] += 1


@implements(operations.is_won, Nationale)
def is_won(rules: Nationale, state: Array) -> bool:
    return bool(state[CARDS_LEFT] == 0)


@implements(operations.progress, Nationale)
def progress(rules: Nationale, state: Array) -> int:
    return int(CARDS - state[CARDS_LEFT])
