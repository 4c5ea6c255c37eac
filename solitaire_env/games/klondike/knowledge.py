"""What the player of Klondike has seen, and what else the cards could be."""

import numpy as np

from solitaire_env.compiler import Array, any_set, append, implements, inline, kernel, local_array
from solitaire_env.core import operations, unseen
from solitaire_env.core.bits import bit_at, low_bits
from solitaire_env.core.cards import DECK, UNKNOWN, rank, suit
from solitaire_env.core.moves import DRAW, unpack
from solitaire_env.core.piles import WASTE
from solitaire_env.core.rng import mix
from solitaire_env.games.klondike.rules import (
    BUILT,
    CLUBS,
    COLUMNS,
    DEALT_FACE_DOWN,
    FACE_DOWN,
    HEIGHT,
    MAX_COLUMN,
    MAX_FACE_DOWN,
    MAX_TALON,
    STOCK_SEEN,
    TALON,
    TALON_SIZE,
    WASTE_SIZE,
    Klondike,
    cards_built,
    cards_face_down,
    fits_on,
    place,
    waste_after_draw,
)

MAX_PLACES = MAX_TALON + COLUMNS * MAX_COLUMN


@implements(operations.hide_unseen, Klondike)
def hide_unseen(rules: Klondike, state: Array) -> None:
    if rules.thoughtful:
        return
    for column in range(COLUMNS):
        for index in range(state[FACE_DOWN + column]):
            state[place(column, index)] = UNKNOWN
    if not state[STOCK_SEEN]:
        for index in range(state[WASTE_SIZE], state[TALON_SIZE]):
            state[TALON + index] = UNKNOWN
        # The blanks now say what is unseen, so a view has one form however it was written.
        state[STOCK_SEEN] = 1


@implements(operations.turns_unknown, Klondike)
def turns_unknown(rules: Klondike, state: Array, move: int) -> bool:
    if move == DRAW:
        waste = state[WASTE_SIZE]
        for index in range(waste, waste_after_draw(rules.draw, waste, state[TALON_SIZE])):
            if state[TALON + index] == UNKNOWN:
                return True
        return False
    card, source, _ = unpack(move)
    if source == WASTE:
        return bool(state[WASTE_SIZE] > 1 and state[TALON + state[WASTE_SIZE] - 2] == UNKNOWN)
    if source >= COLUMNS or not state[FACE_DOWN + source]:
        return False
    first_face_up = place(source, state[FACE_DOWN + source])
    return bool(state[first_face_up] == card and state[first_face_up - 1] == UNKNOWN)


@implements(operations.look_at_stock, Klondike)
def look_at_stock(rules: Klondike, state: Array) -> None:
    state[STOCK_SEEN] = 1


@implements(operations.list_places, Klondike)
def list_places(rules: Klondike, state: Array, places: Array) -> int:
    """List where the state keeps the cards of the talon and the columns."""
    count = 0
    for index in range(state[TALON_SIZE]):
        count = append(places, count, TALON + index)
    for column in range(COLUMNS):
        for index in range(state[HEIGHT + column]):
            count = append(places, count, place(column, index))
    return count


@inline
def built_cards(state: Array) -> int:
    """The cards on the foundations, one bit each."""
    cards = 0
    for pile in range(4):
        cards |= (CLUBS & low_bits(4 * state[BUILT + pile])) << pile
    return cards


@implements(operations.count_unbuilt, Klondike)
def count_unbuilt(rules: Klondike, state: Array, copies: Array) -> None:
    for card in range(DECK):
        copies[card] = rank(card) >= state[BUILT + suit(card)]


@implements(unseen.sample_unseen, Klondike)
def sample_unseen(rules: Klondike, view: Array, generator: Array) -> None:
    if has_unseen_stock(view):
        view[STOCK_SEEN] = 0
    unseen.deal_unseen(rules, view, generator)


@kernel
def has_unseen_stock(view: Array) -> bool:
    for index in range(view[TALON_SIZE]):
        if view[TALON + index] == UNKNOWN:
            return True
    return False


@implements(operations.position_key, Klondike)
def position_key(rules: Klondike, state: Array) -> int:
    key = 0
    for field in range(HEIGHT):
        key = mix(key + state[field] + 1)
    for column in range(COLUMNS):
        column_key = mix(state[FACE_DOWN + column] + 1)
        for index in range(state[HEIGHT + column]):
            column_key = mix(column_key + state[place(column, index)] + 1)
        key ^= column_key if state[HEIGHT + column] else 0
    return key


@implements(operations.is_sound, Klondike)
def is_sound(rules: Klondike, state: Array) -> bool:
    if not 0 <= state[WASTE_SIZE] <= state[TALON_SIZE] <= MAX_TALON:
        return False
    if not 0 <= state[STOCK_SEEN] <= 1 or any_set(state[TALON + state[TALON_SIZE] : TALON_SIZE]):
        return False
    for pile in range(4):
        if not 0 <= state[BUILT + pile] <= 13:
            return False
    for column in range(COLUMNS):
        height, face_down = state[HEIGHT + column], state[FACE_DOWN + column]
        if not (0 <= face_down <= MAX_FACE_DOWN and face_down < max(height, 1) <= MAX_COLUMN):
            return False
        if height < 0 or (height and state[place(column, face_down)] == UNKNOWN):
            return False
        if any_set(state[place(column, height) : place(column, MAX_COLUMN)]):
            return False
        for index in range(face_down + 1, height):
            if not fits_on(state[place(column, index)], state[place(column, index - 1)]):
                return False
    if state[WASTE_SIZE] and state[TALON + state[WASTE_SIZE] - 1] == UNKNOWN:
        return False
    return cards_face_down(state) <= DEALT_FACE_DOWN and _has_each_card_once(rules, state)


@kernel
def _has_each_card_once(rules: Klondike, state: Array) -> bool:
    places = local_array(MAX_PLACES, np.int64)
    count = list_places(rules, state, places)
    known = built_cards(state)
    for where in places[:count]:
        card = state[where]
        if card != UNKNOWN:
            if not 0 <= card < DECK or bit_at(known, card):
                return False
            known |= 1 << card
    return count + cards_built(state) == DECK
