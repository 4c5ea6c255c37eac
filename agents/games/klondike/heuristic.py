"""The heuristic's score for Klondike: the habits of a good player, as points."""

from typing import NamedTuple

from solitaire_agents.games.klondike.board import (
    KINGS,
    children_of,
    depth_of,
    drawable_cards,
    empty_columns,
    fitting_cards,
    load,
    next_to_build,
    talon_cards,
)
from solitaire_agents.games.klondike.space import BoardSpace
from solitaire_agents.search.evaluator import endgame_score, evaluate, weighted_sum
from solitaire_env.compiler import Array, count_bits, implements
from solitaire_env.games.klondike.rules import CLUBS, COLUMNS


class HeuristicWeights(NamedTuple):
    uneven_foundations: float = -0.1
    """For each rank between the highest and the lowest: hold middle cards back."""
    long_column: float = -0.05
    """Times the square of each column's depth: turn cards in the longest first."""
    face_down_card: float = -1.0
    free_root: float = 0.4
    """A root that can move next, as when a King has its column, or the Queen her King."""
    talon_card: float = -0.04
    idle_column: float = -0.1
    """Empty a column only for a King."""
    root_with_parent_in_talon: float = 0.15
    playable_talon_card: float = 0.05


@implements(evaluate, HeuristicWeights)
def _evaluate(weights: HeuristicWeights, space: BoardSpace, position: Array) -> float:
    layout, board = space.layout, load(position)
    face_down = squared_depths = 0
    for column in range(COLUMNS):
        depth = depth_of(board, column)
        face_down += max(depth - 1, 0)
        squared_depths += depth * depth
    highest, lowest = 0, 13
    for suit in range(4):
        built = count_bits(board.built & (CLUBS << suit))
        highest, lowest = max(highest, built), min(lowest, built)
    talon, playable = talon_cards(layout, board), fitting_cards(board) | next_to_build(board)
    has_idle_column = empty_columns(board) > 0 and not (board.roots | talon) & KINGS
    counts = (
        highest - lowest,
        squared_depths,
        face_down,
        count_bits(board.roots & playable),
        count_bits(talon),
        int(has_idle_column),
        count_bits(board.roots & ~playable & children_of(talon)),
        count_bits(drawable_cards(layout, board) & playable),
    )
    return weighted_sum(weights, counts)


@implements(endgame_score, BoardSpace)
def _endgame_score(space: BoardSpace, position: Array) -> float:
    """With every card face up, all that is left is to empty the talon and build."""
    board = load(position)
    return 0.5 * count_bits(board.built) - 2.0 * count_bits(board.talon)
