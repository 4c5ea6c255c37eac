"""The Klondike solver's one search loop, which can be paused and taken up again."""

import math
from typing import NamedTuple

import numpy as np

from solitaire_agents.games.klondike.board import (
    BOARD_FIELDS,
    Board,
    after_turning,
    board_key,
    is_goal,
    load,
    new_layout,
    read_board,
    store,
)
from solitaire_agents.games.klondike.ordering import NOISE, take_best_step
from solitaire_agents.games.klondike.pruning import full_steps, useful_steps
from solitaire_agents.games.klondike.relaxation import relaxed_steps
from solitaire_agents.search.budget import Budget, Verdict
from solitaire_agents.search.containers import add_key, expect_key, grown, has_key, new_key_set
from solitaire_env.compiler import Array, inline, jit, kernel, local_array, lowest_bit
from solitaire_env.core.rng import new_generator

DIRECT, RELAXED, FULL = range(3)
"""The rules to search under. Only `FULL` has take-backs, and with them cycles."""

_PAUSED, _FOUND, _EXHAUSTED, _TOO_DEEP, _ASKING = range(5)
_MAX_DEPTH = {DIRECT: 128, RELAXED: 128, FULL: 32_768}
_FIRST_ASK = 16
_SCREEN_POSITIONS = 100
_LARGE_SEARCH = 2_000
_MOST_STEPS = 64
_NO_GUIDE = np.empty(0, np.int64)

# A row of the stack: a board, the cards yet to be tried up and across, the step being tried, and
# the counts of positions searched when it was entered and when the screen should next see it.
_UP, _ACROSS, _STEP, _ENTERED_AT, _ASK_AT = range(BOARD_FIELDS, BOARD_FIELDS + 5)
# The counters.
_DEPTH, _SEARCHED, _NEXT_RESTART, _ENTERING = range(4)


class _Work(NamedTuple):
    mode: int
    is_screened: bool
    layout: Array
    stack: Array
    counters: Array
    generator: Array
    guide: Array


class DepthFirstSearch:
    """A search for a win or, in a view, for a way to turn an unknown card.

    A `guide` lists steps whose cards must leave the talon and their roots in that order. A `screen`
    is a search of an easier game from the same state. It is asked about each position that is
    proving costly, and what is lost there is lost here.
    """

    def __init__(
        self,
        mode: int,
        draw: int,
        state: Array,
        guide: Array = _NO_GUIDE,
        screen: "DepthFirstSearch | None" = None,
    ) -> None:
        stack = np.empty((_MAX_DEPTH[mode], _ASK_AT + 1), np.int64)
        counters = np.zeros(4, np.int64)
        self._work = _Work(
            mode, bool(screen), new_layout(), stack, counters, new_generator(0), guide
        )
        self._closed, self._screen = new_key_set(1), screen
        _begin(draw, state, self._work)

    def run(self, budget: Budget, most: float = math.inf) -> Verdict:
        """Search on, for `most` positions at most. The verdict holds under this search's rules."""
        screen, end = self._screen or self, budget.searched + most
        while positions := budget.next_call(end - budget.searched):
            keys = {one: int(one._work.counters[_SEARCHED]) + positions for one in (self, screen)}
            # At its largest a set has four slots a key, and half as many again while it grows.
            if 6 * self._closed.itemsize * sum(keys.values()) > budget.memory:
                break
            for search, count in keys.items():
                search._closed = grown(search._closed, count + 1)
            status, searched = _run(
                self._work, self._closed, screen._work, screen._closed, positions
            )
            budget.searched += searched
            if status == _TOO_DEEP:
                break
            if status != _PAUSED:
                return "winnable" if status == _FOUND else "unwinnable"
        return "unknown"

    def steps(self) -> Array:
        """The line that `run` found. Running again looks for another."""
        steps = self._work.stack[: self._work.counters[_DEPTH], _STEP].copy()
        self._work.counters[_NEXT_RESTART] = 0
        return steps


@jit
def _begin(draw: int, state: Array, work: _Work) -> None:
    store(work.stack[0], read_board(draw, state, work.layout))


@jit
def _run(
    work: _Work, closed: Array, screen: _Work, screen_closed: Array, positions: int
) -> tuple[int, int]:
    """Search, and put its questions to the screen. Return the status and the positions spent."""
    left, status = positions, _ASKING
    while status == _ASKING:
        before = work.counters[_SEARCHED]
        status = _search(work, closed, before + left)
        left -= work.counters[_SEARCHED] - before
        if status == _ASKING:
            # The screen may spend about what the position has cost, which bounds the waste.
            row, before = work.stack[work.counters[_DEPTH]], screen.counters[_SEARCHED]
            cost = work.counters[_SEARCHED] - row[_ENTERED_AT]
            row[_ASK_AT] = work.counters[_SEARCHED] + 3 * cost
            store(screen.stack[0], load(row))
            screen.counters[_NEXT_RESTART] = screen.counters[_ENTERING] = 0
            limit = before + min(left, cost + _SCREEN_POSITIONS)
            if _search(screen, screen_closed, limit) == _EXHAUSTED:
                row[_UP] = row[_ACROSS] = 0
            left -= screen.counters[_SEARCHED] - before
    return status, positions - left


@kernel
def _search(work: _Work, closed: Array, limit: int) -> int:
    """Search until `limit` positions have been searched in all.

    Without cycles a position is closed only once it is proved lost. Starting again from the top
    in a new random order then wastes nothing, and escapes an early mistake that buries the win.
    """
    mode, layout, stack, counters = work.mode, work.layout, work.stack, work.counters
    depth, searched, status = counters[_DEPTH], counters[_SEARCHED], _PAUSED
    entering = bool(counters[_ENTERING])
    while searched < limit:
        if searched >= counters[_NEXT_RESTART] and not entering:
            counters[_NEXT_RESTART] = 2**62 if mode == FULL else searched + 200 + searched // 32
            depth, entering = 0, True
        row = stack[depth]
        board = load(row)
        if entering:
            searched += 1
            entering = False
            if is_goal(board):
                status = _FOUND
                break
            row[_UP], row[_ACROSS] = _steps_to_try(work, board)
            row[_ENTERED_AT], row[_ASK_AT] = searched, searched + _FIRST_ASK
            if searched > _LARGE_SEARCH:
                _strike_closed(layout, board, row[_UP:], closed)
        if not row[_UP] | row[_ACROSS]:
            add_key(closed, board_key(layout, board))
            if not depth:
                status = _EXHAUSTED
                break
            depth -= 1
            continue
        if work.is_screened and searched >= row[_ASK_AT]:
            status = _ASKING
            break
        noise = NOISE << (counters[_NEXT_RESTART] % 3) if searched > 200 else 1
        row[_STEP] = take_best_step(layout, board, row[_UP:], work.generator, noise)
        child = after_turning(layout, board, row[_STEP])
        key = board_key(layout, child)
        if add_key(closed, key) if mode == FULL else not has_key(closed, key):
            if depth + 1 == len(stack):
                return _TOO_DEEP
            depth, entering = depth + 1, True
            store(stack[depth], child)
    counters[_DEPTH], counters[_SEARCHED], counters[_ENTERING] = depth, searched, entering
    return status


@kernel
def _steps_to_try(work: _Work, board: Board) -> tuple[int, int]:
    if work.mode == DIRECT:
        return useful_steps(work.layout, board, False)
    if work.mode == RELAXED:
        return relaxed_steps(work.layout, board)
    up, across = full_steps(work.layout, board)
    released = board.built | board.face_up & ~board.roots
    for step in work.guide:
        if not released >> (step >> 1) & 1:
            allowed = released | 1 << (step >> 1)
            # A lone step may be a forced one, which the guide must not hold up.
            is_lone = not across and not up & up - 1
            return (up, across) if is_lone else (up & allowed, across & allowed)
    return up, across


@inline
def _strike_closed(layout: Array, board: Board, untried: Array, closed: Array) -> None:
    """Drop the steps to closed positions, which are most steps, looking them all up at once."""
    steps, keys = local_array(_MOST_STEPS, np.int64), local_array(_MOST_STEPS, np.int64)
    count = 0
    for way in range(2):
        cards = untried[way]
        while cards:
            steps[count], cards = 2 * lowest_bit(cards) + way, cards & cards - 1
            keys[count] = board_key(layout, after_turning(layout, board, steps[count]))
            expect_key(closed, keys[count])
            count += 1
    for index in range(count):
        untried[steps[index] & 1] ^= has_key(closed, keys[index]) << (steps[index] >> 1)
