"""Klondike in six integers, for searching.

A board forgets on which of two twins a run lies. That loses nothing: while either twin is
uncovered the run can move between them, and once both are covered the same cards can move anyway.
What is left are sets of cards, one bit each, so that a rule applies to every card at once.

A step is numbered like a direct action, `2 * card + (UP or ACROSS)`, and may be a take-back.
"""

from typing import NamedTuple

import numpy as np

from solitaire_env.compiler import Array, count_bits, inline, kernel, lowest_bit, wide
from solitaire_env.core.bits import bit_at, without_lowest
from solitaire_env.core.cards import DECK, KING, UNKNOWN, rank
from solitaire_env.core.rng import mix
from solitaire_env.games.klondike import actions, knowledge, rules
from solitaire_env.games.klondike.rules import CLUBS, COLUMNS, MAX_TALON

UP, ACROSS = 0, 1
ALL_CARDS = (1 << DECK) - 1
KINGS = 0b1111 << (4 * KING)
BLACK, RED = 0b1001, 0b0110
_ONE_A_COLUMN, _DEPTHS_ABOVE_ONE = 0x1111111, 0xEEEEEEE


@inline
def step_of(card: int, way: int) -> int:
    return 2 * card + way


@inline
def card_of_step(step: int) -> int:
    return step >> 1


@inline
def way_of_step(step: int) -> int:
    return step & 1


@inline
def only_lowest(cards: int) -> int:
    return cards & -cards


class Board(NamedTuple):
    talon: int
    """Which of the layout's talon places still hold their card."""
    waste: int
    depths: int
    """Four bits a column: its face-down cards, plus one for the root on them."""
    built: int
    face_up: int
    roots: int
    """Face-up cards that lie where they were dealt. The rest are loose, as is a bottom King."""


BOARD_FIELDS = len(Board._fields)

# Fields of the layout, an int64 array of what stays the same throughout a search.
DRAW_COUNT = 0
TALON_CARDS = DRAW_COUNT + 1
DEALT = TALON_CARDS + MAX_TALON  # Eight places a column: its cards, from the bottom to the root.
HOME = DEALT + 8 * COLUMNS  # For each card, its talon place or its column.
TALON_SET = HOME + 64  # The cards that began in the talon.
LAYOUT_SIZE = TALON_SET + 1


@kernel
def read_board(draw: int, state: Array, layout: Array) -> Board:
    """Fill in the layout of a state or a view, and return its board."""
    layout[DRAW_COUNT], layout[TALON_SET] = draw, 0
    for index in range(state[rules.TALON_SIZE]):
        card = state[rules.TALON + index]
        layout[TALON_CARDS + index], layout[HOME + card] = card, index
        layout[TALON_SET] |= (1 << card) & ALL_CARDS
    depths = face_up = roots = 0
    for column in range(COLUMNS):
        face_down, height = state[rules.FACE_DOWN + column], state[rules.HEIGHT + column]
        for index in range(height):
            card = state[rules.place(column, index)]
            if index <= face_down:
                layout[DEALT + 8 * column + index], layout[HOME + card] = card, column
            if index >= face_down:
                face_up |= 1 << card
            if index == face_down and (face_down or rank(card) != KING):
                roots |= 1 << card
                depths |= (face_down + 1) << (4 * column)
    talon, waste = (1 << state[rules.TALON_SIZE]) - 1, wide(state[rules.WASTE_SIZE])
    return Board(talon, waste, depths, knowledge.built_cards(state), face_up, roots)


def new_layout() -> Array:
    return np.zeros(LAYOUT_SIZE, np.int64)


@inline
def store(row: Array, board: Board) -> None:
    row[0], row[1], row[2], row[3], row[4], row[5] = board


@inline
def load(row: Array) -> Board:
    return Board(row[0], row[1], row[2], row[3], row[4], row[5])


@inline
def is_mid_draw(layout: Array, board: Board) -> bool:
    """Whether this pass reaches cards that later ones will not. If not, the waste is immaterial."""
    return bool(
        layout[DRAW_COUNT] > 1 and board.waste % 3 and board.waste < count_bits(board.talon)
    )


@inline
def freely_drawn(layout: Array, board: Board) -> int:
    """The talon cards whose leaving puts no other out of reach, now or later.

    In Turn 1 that is all of them. In Turn 3 it is the last, which shifts no other card, unless
    drawing to it gives up the rest of a special pass.
    """
    if layout[DRAW_COUNT] == 1:
        return talon_cards(layout, board)
    if not board.talon or is_mid_draw(layout, board):
        return 0
    return 1 << int(layout[TALON_CARDS + _highest_place(board.talon)])


@inline
def _highest_place(places: int) -> int:
    for shift in (1, 2, 4, 8, 16):
        places |= places >> shift
    return count_bits(places) - 1


@inline
def board_key(layout: Array, board: Board) -> int:
    """A hash of the board. Its other fields follow from these four."""
    waste = board.waste if is_mid_draw(layout, board) else 0
    return mix(mix(~board.built) ^ (board.talon | (waste << 24) | (board.depths << 29)))


@inline
def depth_of(board: Board, column: int) -> int:
    return (board.depths >> (4 * column)) & 15


@inline
def root_depth(layout: Array, board: Board, root: int) -> int:
    return depth_of(board, layout[HOME + root])


@inline
def has_face_down(board: Board) -> bool:
    return (board.depths & _DEPTHS_ABOVE_ONE) != 0


@inline
def columns_with_depth(board: Board) -> int:
    return count_bits((board.depths | (board.depths >> 1) | (board.depths >> 2)) & _ONE_A_COLUMN)


@inline
def empty_columns(board: Board) -> int:
    return COLUMNS - columns_with_depth(board) - count_bits(board.face_up & ~board.roots & KINGS)


@inline
def black_counts(cards: int) -> int:
    """How many black cards of each rank there are, in four bits a rank."""
    return (cards & CLUBS) + ((cards >> 3) & CLUBS)


@inline
def red_counts(cards: int) -> int:
    return ((cards >> 1) & CLUBS) + ((cards >> 2) & CLUBS)


@inline
def _pairs_where(black: int, red: int) -> int:
    """Both twins of each rank and colour whose count, from 0 to 3, is not zero."""
    return (((black | (black >> 1)) & CLUBS) * BLACK) | (((red | (red >> 1)) & CLUBS) * RED)


@inline
def with_twins(cards: int) -> int:
    return _pairs_where(black_counts(cards), red_counts(cards))


@inline
def parents_of(cards: int) -> int:
    """The cards that any of these can lie on."""
    return (_pairs_where(red_counts(cards), black_counts(cards)) << 4) & ALL_CARDS


@inline
def children_of(cards: int) -> int:
    return _pairs_where(red_counts(cards), black_counts(cards)) >> 4


@inline
def open_pairs(board: Board) -> int:
    """Both twins of each pair that has an uncovered card: one more is face up than lie on it."""
    loose = board.face_up & ~board.roots & ~KINGS
    black = black_counts(board.face_up) - (red_counts(loose) << 4)
    red = red_counts(board.face_up) - (black_counts(loose) << 4)
    return _pairs_where(black, red)


@inline
def fitting_cards(board: Board) -> int:
    """The cards that have a place to go in the columns."""
    return children_of(open_pairs(board)) | (KINGS if empty_columns(board) else 0)


@inline
def next_to_build(board: Board) -> int:
    return ((board.built << 4) | 0b1111) & ~board.built & ALL_CARDS


@inline
def foundation_tops(board: Board) -> int:
    return board.built & ~(board.built >> 4)


@inline
def safe_cards(board: Board) -> int:
    """Cards that no win needs in the columns, once they can go up.

    The other colour is built to two ranks below and the twin's suit to three, so whatever could
    lie on the card can go up instead, as can whatever lies on that (Blake and Gent prove it).
    """
    two_below, three_below = (board.built << 8) | 0xFF, (board.built << 12) | 0xFFF
    both_black, both_red = black_counts(two_below) >> 1, red_counts(two_below) >> 1
    other_colour = ((both_red & CLUBS) * BLACK) | ((both_black & CLUBS) * RED)
    both_black, both_red = black_counts(three_below) >> 1, red_counts(three_below) >> 1
    return other_colour & (((both_black & CLUBS) * BLACK) | ((both_red & CLUBS) * RED))


@inline
def talon_cards(layout: Array, board: Board) -> int:
    return int(layout[TALON_SET] & ~board.built & ~board.face_up)


@inline
def drawable_cards(layout: Array, board: Board) -> int:
    if layout[DRAW_COUNT] == 1:
        return talon_cards(layout, board)
    reachable = actions.reachable(layout[DRAW_COUNT], board.waste, count_bits(board.talon))
    cards, places = 0, board.talon
    while places:
        cards |= (reachable & 1) << layout[TALON_CARDS + lowest_bit(places)]
        places = without_lowest(places)
        reachable >>= 1
    return cards


@inline
def legal_steps(layout: Array, board: Board) -> tuple[int, int]:
    """Every card that can go up, and every card that can go across."""
    drawable = drawable_cards(layout, board)
    up = ((board.face_up & open_pairs(board)) | drawable) & next_to_build(board)
    return up, (board.roots | drawable | foundation_tops(board)) & fitting_cards(board)


@inline
def after(layout: Array, board: Board, step: int) -> Board:
    """The board after a step. A card that it uncovers stays face down until `turn_up`."""
    card = card_of_step(step)
    bit = 1 << card
    talon, waste, depths, built, face_up, roots = board
    if roots & bit:
        depths -= 1 << (4 * layout[HOME + card])
    elif not (face_up | built) & bit:
        place = 1 << layout[HOME + card]
        talon, waste = talon ^ place, count_bits(talon & (place - 1))
    if way_of_step(step) == UP:
        return Board(talon, waste, depths, built | bit, face_up & ~bit, roots & ~bit)
    return Board(talon, waste, depths, built & ~bit, face_up | bit, roots & ~bit)


@inline
def awaits_turn(board: Board) -> bool:
    """Whether a face-down card has been uncovered, and is yet to be seen."""
    return columns_with_depth(board) > count_bits(board.roots)


@inline
def dealt_card(layout: Array, board: Board, column: int) -> int:
    """The column's uncovered face-down card."""
    return int(layout[DEALT + 8 * column + depth_of(board, column) - 1])


@inline
def turn_up(board: Board, column: int, card: int) -> Board:
    talon, waste, depths, built, face_up, roots = board
    if rank(card) == KING and depth_of(board, column) == 1:
        return Board(
            talon, waste, depths - (1 << (4 * column)), built, face_up | (1 << card), roots
        )
    return Board(talon, waste, depths, built, face_up | (1 << card), roots | (1 << card))


@inline
def after_turning(layout: Array, board: Board, step: int) -> Board:
    """`after`, and turn up the card that the step uncovers if the layout knows it."""
    moved, column = after(layout, board, step), layout[HOME + card_of_step(step)]
    if bit_at(board.roots, card_of_step(step)) and depth_of(moved, column):
        card = dealt_card(layout, moved, column)
        if card != UNKNOWN:
            return turn_up(moved, column, card)
    return moved


@inline
def is_goal(board: Board) -> bool:
    """Whether the game is won, or an unknown card is uncovered, past which no search can see."""
    return board.built == ALL_CARDS or awaits_turn(board)
