"""Shortening a line of Nationale moves, by joining two moves of one card into one or none."""

import numpy as np

from solitaire_env.compiler import Array, copy_into, inline, jit, kernel, local_array
from solitaire_env.core.cards import suit
from solitaire_env.core.moves import pack, unpack
from solitaire_env.games.nationale.knowledge import position_key
from solitaire_env.games.nationale.rules import (
    COLUMNS,
    STATE_SIZE,
    Nationale,
    are_neighbours,
    fits_foundation,
    foundation_top,
    height,
    last_card,
    play,
)

_DROPPED = -1


def shortened(state: Array, moves: Array) -> Array:
    """A line to the same position that is no longer."""
    line = moves.astype(np.int64)
    return line[: _shorten(state, line, np.empty((len(line) + 1, STATE_SIZE), np.int8))]


@inline
def _is_legal(state: Array, move: int) -> bool:
    card, source, target = unpack(move)
    if source >= COLUMNS:
        if target >= COLUMNS or foundation_top(state, source, suit(card)) != card:
            return False
    elif last_card(state, source) != card:
        return False
    if target >= COLUMNS:
        return fits_foundation(state, card, target)
    return not height(state, target) or are_neighbours(card, last_card(state, target))


@kernel
def _next_move_of_card(line: Array, first: int) -> int:
    card, _, pile = unpack(line[first])
    on_top = 0
    for index in range(first + 1, len(line)):
        if line[index] != _DROPPED:
            other, source, target = unpack(line[index])
            if pile < COLUMNS or suit(other) == suit(card):
                if source == pile and not on_top:
                    return index
                on_top += (target == pile) - (source == pile)
    return _DROPPED


@kernel
def _rejoins(before: Array, stretch: Array, after: Array) -> bool:
    """Whether a stretch of moves is legal, and leads from one state to the other."""
    state = local_array(STATE_SIZE, np.int8)
    copy_into(state, before)
    for move in stretch:
        if move != _DROPPED:
            if not _is_legal(state, move):
                return False
            play(Nationale(1), state, move)
    return position_key(Nationale(1), state) == position_key(Nationale(1), after)


@kernel
def _replay(line: Array, states: Array) -> None:
    for index in range(len(line)):
        copy_into(states[index + 1], states[index])
        if line[index] != _DROPPED:
            play(Nationale(1), states[index + 1], line[index])


@jit
def _shorten(state: Array, line: Array, states: Array) -> int:
    copy_into(states[0], state)
    _replay(line, states)
    improved = True
    while improved:
        improved = False
        for first in range(len(line) - 1, -1, -1):
            second = _DROPPED if line[first] == _DROPPED else _next_move_of_card(line, first)
            if second != _DROPPED and _join(line[first : second + 1], states[first : second + 2]):
                improved = True
    count = 0
    for move in line:
        line[count] = move
        count += move != _DROPPED
    return count


@kernel
def _join(stretch: Array, states: Array) -> bool:
    """Try one move, early or late, in place of the stretch's first and last."""
    first, last = stretch[0], stretch[-1]
    card, source, _ = unpack(first)
    target = unpack(last)[2]
    joined = _DROPPED if source == target else pack(card, source, target)
    for is_late in range(2):
        stretch[0], stretch[-1] = (
            (_DROPPED if is_late else joined),
            (joined if is_late else _DROPPED),
        )
        if _rejoins(states[0], stretch, states[-1]):
            _replay(stretch, states)
            return True
    stretch[0], stretch[-1] = first, last
    return False
