"""A quick, noisy guess at the best Klondike step: the solver's order, and the measure of deals."""

import numpy as np

from solitaire_agents.games.klondike.board import (
    ACROSS,
    ALL_CARDS,
    LAYOUT_SIZE,
    UP,
    Board,
    after_turning,
    card_of_step,
    parents_of,
    read_board,
    root_depth,
    step_of,
    way_of_step,
)
from solitaire_agents.games.klondike.pruning import useful_steps
from solitaire_env.compiler import Array, inline, jit, local_array, lowest_bit
from solitaire_env.core.bits import without_lowest
from solitaire_env.core.cards import rank
from solitaire_env.core.rng import random_below

NOISE = 64


@inline
def take_best_step(
    layout: Array, board: Board, untried: Array, generator: Array, noise: int
) -> int:
    """Pick a step, and strike it from `untried`, the cards to go up and the cards to go across."""
    best, best_merit = 0, -1
    for way in range(2):
        cards = untried[way]
        while cards:
            card = lowest_bit(cards)
            cards = without_lowest(cards)
            merit = _merit(layout, board, card, way) + random_below(generator, noise)
            if merit > best_merit:
                best, best_merit = step_of(card, way), merit
    untried[way_of_step(best)] ^= 1 << card_of_step(best)
    return best


@inline
def _merit(layout: Array, board: Board, card: int, way: int) -> int:
    """How early to try a step: turning cards first, and take-backs after everything else."""
    bit = 1 << card
    if board.built & bit:
        return 0
    if board.roots & bit:
        depth = root_depth(layout, board, card)
        return 130 + 3 * depth + (way == UP) if depth > 1 else 90
    if way == ACROSS:
        return 115 if parents_of(board.roots) & bit else 80
    return 110 - 2 * rank(card)


@jit
def count_casual_wins(draw: int, state: Array, tries: int, generator: Array) -> int:
    """How often the guess wins a deal, playing blind and straight on with no search."""
    layout, untried = local_array(LAYOUT_SIZE, np.int64), local_array(2, np.int64)
    start, wins = read_board(draw, state, layout), 0
    for _ in range(tries):
        board = start
        while True:
            untried[UP], untried[ACROSS] = useful_steps(layout, board, False)
            if not untried[UP] | untried[ACROSS]:
                break
            step = take_best_step(layout, board, untried, generator, NOISE)
            board = after_turning(layout, board, step)
        wins += board.built == ALL_CARDS
    return wins
