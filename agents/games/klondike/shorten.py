"""Shortening a line of Klondike steps, counted in the plain moves that a person would make."""

import numpy as np

from solitaire_agents.games.klondike.board import (
    DRAW,
    TALON_SET,
    Board,
    after_turning,
    is_goal,
    legal_steps,
    new_layout,
    read_board,
)
from solitaire_env.compiler import Array, copy_into, count_bits, jit, kernel
from solitaire_env.games.klondike.rules import waste_after_draw

_ILLEGAL = 2**30
_FARTHEST_SHIFT = 10
_SHIFTING_PASSES = 2


def shortened(draw: int, state: Array, steps: Array) -> Array:
    line = steps.astype(np.int64)
    return line[: _shorten(draw, state, new_layout(), line, np.empty_like(line))]


@kernel
def _length(layout: Array, board: Board, steps: Array) -> int:
    """The moves in a line, draws included, or `_ILLEGAL` unless it is legal and ends at a goal."""
    moves = 0
    for step in steps:
        if is_goal(board) or not legal_steps(layout, board)[step & 1] >> (step >> 1) & 1:
            return _ILLEGAL
        child = after_turning(layout, board, step)
        if child.talon != board.talon:
            waste = board.waste
            while waste != child.waste + 1:
                waste = waste_after_draw(layout[DRAW], waste, count_bits(board.talon))
                moves += 1
        board, moves = child, moves + 1
    return moves if is_goal(board) else _ILLEGAL


@jit
def _shorten(draw: int, state: Array, layout: Array, line: Array, trial: Array) -> int:
    """Shorten `line` in place, and return how many steps are left."""
    board = read_board(draw, state, layout)
    count = len(line)
    for _ in range(_SHIFTING_PASSES):
        count = _drop_steps(layout, board, line[:count], trial)
        _shift_steps(layout, board, line[:count], trial[:count])
    return _drop_steps(layout, board, line[:count], trial)


@kernel
def _drop_steps(layout: Array, board: Board, line: Array, trial: Array) -> int:
    """Drop each step that is not needed, alone or with the card's next step, which undoes it."""
    count, best = len(line), _length(layout, board, line)
    for first in range(count - 1, -1, -1):
        second = first + 1
        while second < count and line[second] >> 1 != line[first] >> 1:
            second += 1
        for also in (second, first):
            kept = 0
            for index in range(count):
                trial[kept] = line[index]
                kept += index != first and index != also
            length = _length(layout, board, trial[:kept])
            if length < best:
                count, best = kept, length
                copy_into(line, trial[:kept])
                break
    return count


@kernel
def _shift_steps(layout: Array, board: Board, line: Array, trial: Array) -> None:
    """Move steps earlier or later where that saves draws."""
    best = _length(layout, board, line)
    for origin in range(len(line)):
        if not layout[TALON_SET] >> (line[origin] >> 1) & 1:
            continue
        for direction in (-1, 1):
            copy_into(trial, line)
            for distance in range(_FARTHEST_SHIFT):
                here = origin + direction * distance
                there = here + direction
                if not 0 <= there < len(line):
                    break
                trial[here], trial[there] = trial[there], trial[here]
                length = _length(layout, board, trial)
                if length < best:
                    best = length
                    copy_into(line, trial)
