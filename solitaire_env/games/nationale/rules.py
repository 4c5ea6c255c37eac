"""The rules of Nationale, and the state array that they work on. A new game can start from this."""

from typing import NamedTuple

import numpy as np

from solitaire_env.compiler import Array, append, fill, implements, inline, local_array, wide
from solitaire_env.compiler.simd import copy_bytes
from solitaire_env.core import operations
from solitaire_env.core.cards import ACE, DECK, KING, card_of, rank, suit
from solitaire_env.core.moves import pack, unpack
from solitaire_env.core.piles import ACE_PILE, KING_PILE
from solitaire_env.core.rng import shuffle


class Nationale(NamedTuple):
    direct: int


COLUMNS = 12
ROWS = 8
CARDS = 2 * DECK
DEALT = COLUMNS * ROWS
NO_CARD = -1
FOUNDATIONS = (ACE_PILE, KING_PILE)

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
    card = wide(state[max(start(state, column + 1) - 1, 0)])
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
def foundation_top(state: Array, pile: int, suit: int) -> int:
    built = state[built_field(pile, suit)]
    return card_of(built - 1 if pile == ACE_PILE else 13 - built, suit) if built else NO_CARD


@inline
def neighbours(card: int) -> tuple[int, int]:
    """The cards one rank below and above in suit, with King and Ace next to each other."""
    below = KING if rank(card) == ACE else rank(card) - 1
    above = ACE if rank(card) == KING else rank(card) + 1
    return card_of(below, suit(card)), card_of(above, suit(card))


@inline
def are_neighbours(card: int, other: int) -> bool:
    """Cards of one suit are four apart for each rank between them."""
    gap = abs(card - other)
    return (gap == 4) | (gap == 4 * KING)


@inline
def fits_foundation(state: Array, card: int, pile: int) -> bool:
    return bool(state[built_field(pile, suit(card))] == turn_on(pile, card))


@inline
def fits_column(state: Array, card: int, column: int) -> bool:
    return height(state, column) == 0 or are_neighbours(card, last_card(state, column))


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
        for pile in FOUNDATIONS:
            if deck[index] != NO_CARD and fits_foundation(state, card, pile):
                state[built_field(pile, suit(card))] += 1
                deck[index] = NO_CARD
    count = 0
    for column in range(COLUMNS):
        for index in range(column, DEALT, COLUMNS):
            if deck[index] != NO_CARD:
                count = append(state, count, deck[index])
        state[BOUNDS + column + 1] = count


@implements(operations.legal_moves, Nationale)
def legal_moves(rules: Nationale, state: Array, moves: Array) -> int:
    count = 0
    for column in range(COLUMNS):
        card = last_card(state, column)
        if card != NO_CARD:
            for pile in FOUNDATIONS:
                if fits_foundation(state, card, pile):
                    count = append(moves, count, pack(card, column, pile))
            count = _list_column_moves(state, card, column, moves, count)
    for pile in FOUNDATIONS:
        for pile_suit in range(4):
            card = foundation_top(state, pile, pile_suit)
            if card != NO_CARD:
                count = _list_column_moves(state, card, pile, moves, count)
    return count


@inline
def _list_column_moves(state: Array, card: int, source: int, moves: Array, count: int) -> int:
    for column in range(COLUMNS):
        if fits_column(state, card, column):
            count = append(moves, count, pack(card, source, column))
    return count


@implements(operations.play, Nationale)
def play(rules: Nationale, state: Array, move: int) -> None:
    card, source, target = unpack(move)
    if source < COLUMNS:
        remove_card(state, source)
    else:
        state[built_field(source, suit(card))] -= 1
    if target < COLUMNS:
        insert_card(state, target, card)
    else:
        state[built_field(target, suit(card))] += 1


@inline
def remove_card(state: Array, column: int) -> None:
    """Take a column's last card away. The later columns close the gap."""
    end, cards_left = start(state, column + 1), start(state, COLUMNS)
    copy_bytes(state, end - 1, state, end, cards_left - end)
    state[cards_left - 1] = 0
    _move_bounds(state, column, -1)


@inline
def insert_card(state: Array, column: int, card: int) -> None:
    """Put a card at a column's end. The later columns make room."""
    end, cards_left = start(state, column + 1), start(state, COLUMNS)
    copy_bytes(state, end + 1, state, end, cards_left - end)
    state[end] = card
    _move_bounds(state, column, 1)


@inline
def _move_bounds(state: Array, first_column: int, change: int) -> None:
    for column in range(COLUMNS):
        state[BOUNDS + column + 1] += change if column >= first_column else 0


@implements(operations.is_won, Nationale)
def is_won(rules: Nationale, state: Array) -> bool:
    return bool(state[CARDS_LEFT] == 0)


@implements(operations.progress, Nationale)
def progress(rules: Nationale, state: Array) -> int:
    return int(CARDS - state[CARDS_LEFT])
