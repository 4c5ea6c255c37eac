"""Trying moves out on a view. Nothing here trusts a move to be legal."""

import numpy as np

from solitaire_env.compiler import (
    Array,
    compiled_as,
    copy_into,
    driver,
    jit,
    kernel,
    local_array,
    wide,
)
from solitaire_env.core import operations
from solitaire_env.core.moves import DRAW, MAX_LEGAL_MOVES, unpack
from solitaire_env.core.operations import MAX_STATE_SIZE, Rules
from solitaire_env.core.piles import WASTE

ILLEGAL = -1
_MOST_DRAWS = 52


@jit
def play_moves(rules: Rules, view: Array, moves: Array) -> int:
    """Play moves up to the first that is illegal, and return how many were played.

    It also stops once a card has left a column and turned up an unseen one, where plans end.
    """
    legal = local_array(MAX_LEGAL_MOVES, np.int32)
    has_turned = False
    for index in range(len(moves)):
        is_legal = False
        for move in legal[: operations.legal_moves(rules, view, legal)]:
            is_legal |= move == moves[index]
        if has_turned or not is_legal:
            return index
        move = wide(moves[index])
        has_turned |= operations.turns_unknown(rules, view, move) and unpack(move)[1] != WASTE
        operations.play(rules, view, move)
    return len(moves)


@jit
def play_drawing(rules: Rules, view: Array, move: int) -> int:
    """Play a move, after the draws that bring its card to the waste's top if it is from there.

    Return the count of draws, or `ILLEGAL` with the view as it was.
    """
    trial, one = local_array(MAX_STATE_SIZE, np.int8)[: len(view)], local_array(1, np.int32)
    copy_into(trial, view)
    for draws in range(_MOST_DRAWS):
        one[0] = move
        if play_moves(rules, trial, one):
            copy_into(view, trial)
            return draws
        one[0] = DRAW
        if move == DRAW or unpack(move)[1] != WASTE or not play_moves(rules, trial, one):
            break
    return ILLEGAL


# NumPy does these two for Python, which then need not compile them.


@compiled_as(copy_into)
def copy(target: Array, source: Array) -> None:
    target[: len(source)] = source


@kernel
def _are_equal(one: Array, other: Array) -> bool:
    for index in range(len(one)):
        if one[index] != other[index]:
            return False
    return True


@compiled_as(_are_equal)
def are_equal(one: Array, other: Array) -> bool:
    return one.tobytes() == other.tobytes()


@driver
def first_card_move(moves: Array) -> int:
    """The index of the first move that is no draw, or else the count of moves."""
    index = 0
    while index < len(moves) and moves[index] == DRAW:
        index += 1
    return index


@driver
def only_reaches_a_card(moves: Array, index: int) -> bool:
    """Whether a move is a draw on the way to a card that is then played from the waste."""
    later = index + first_card_move(moves[index:])
    return index < later < len(moves) and unpack(int(moves[later]))[1] == WASTE
