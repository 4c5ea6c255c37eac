"""Choosing a line in Klondike.

Between two turned cards there is no chance in the game. So search best-first over the steps that
turn nothing; each step that turns a card ends a line, and is scored before the card is seen.
"""

from typing import Any, NamedTuple

import numpy as np

from solitaire_agents.games.klondike.board import (
    ALL_CARDS,
    BOARD_FIELDS,
    Board,
    after,
    awaits_turn,
    board_key,
    has_face_down,
    legal_steps,
    load,
    store,
)
from solitaire_agents.games.klondike.features import list_features
from solitaire_agents.games.klondike.pruning import useful_steps
from solitaire_agents.models.network import MAX_FEATURES, Network, evaluate
from solitaire_agents.search.containers import add_key, new_key_set, pop, push, top_priority
from solitaire_env.compiler import (
    Array,
    count_bits,
    fill,
    implements,
    inline,
    kernel,
    local_array,
    lowest_bit,
    operation,
)

WIN_SCORE = 30.0
_MOST_CHILDREN = 64
_POSITIONS_FOR_ANY_LINE = 1_900
PARENT, STEP = BOARD_FIELDS, BOARD_FIELDS + 1


class Lookahead(NamedTuple):
    """How far to look. Scores, and so charges and margins, are logits."""

    positions: int
    """The search goes past this only while it has found no line at all."""
    charge: float
    """Taken off a line for each step that cannot be undone, since waiting keeps choices open."""
    margin: float
    """A position that scores this far below the best line so far is not followed up."""
    take_backs: bool


class Tree(NamedTuple):
    nodes: Array
    """A board, its `PARENT` node and the `STEP` from there."""
    scores: Array
    charges: Array
    heap: Array
    seen: Array
    ends: Array
    """The nodes that end the best few lines, best first."""
    steps: Array
    """Where `line_to` writes."""


def new_tree(positions: int, lines: int = 1) -> Tree:
    size = max(positions, _POSITIONS_FOR_ANY_LINE) + _MOST_CHILDREN
    return Tree(
        np.empty((size, STEP + 1), np.int64),
        np.empty(size),
        np.empty(size),
        np.empty(size, np.int64),
        new_key_set(size),
        np.empty(lines, np.int64),
        np.empty(size, np.int64),
    )


@operation
def score(judge: Any, layout: Array, board: Board) -> float:
    """How good a board with face-down cards is, by a network or by the heuristic's habits."""
    raise NotImplementedError


@implements(score, Network)
def _learned_score(judge: Network, layout: Array, board: Board) -> float:
    features = local_array(MAX_FEATURES, np.int32)
    return evaluate(judge, features[: list_features(layout, board, features)])


@inline
def merit(tree: Tree, node: int) -> float:
    return float(tree.scores[node] - tree.charges[node])


@kernel
def look_ahead(
    judge: Any, limits: Lookahead, layout: Array, start: Board, tree: Tree
) -> tuple[int, int]:
    """Fill in `tree.ends`. Return how many lines were found, and the positions searched."""
    fill(tree.seen, 0)
    add_key(tree.seen, board_key(layout, start))
    store(tree.nodes[0], start)
    tree.charges[0] = 0
    size, lines, waiting = 1, 0, push(tree.heap, 0, 0.0, 0)
    while waiting and size < (limits.positions if lines else len(tree.nodes) - _MOST_CHILDREN):
        if lines:
            best = tree.ends[0]
            if top_priority(tree.heap) < tree.scores[best] - (limits.margin + tree.charges[best]):
                break
        node, waiting = pop(tree.heap, waiting)
        board = load(tree.nodes[node])
        up, across = useful_steps(layout, board, limits.take_backs)
        is_forced = count_bits(up) + count_bits(across) == 1
        while up | across:
            if up:
                step, up = 2 * lowest_bit(up), up & up - 1
            else:
                step, across = 2 * lowest_bit(across) + 1, across & across - 1
            child = after(layout, board, step)
            if not add_key(tree.seen, board_key(layout, child)):
                continue
            store(tree.nodes[size], child)
            tree.nodes[size, PARENT], tree.nodes[size, STEP] = node, step
            tree.charges[size] = tree.charges[node] + (0.0 if is_forced else limits.charge)
            if child.built == ALL_CARDS:
                tree.scores[size], tree.ends[0] = WIN_SCORE, size
                return 1, size + 1
            if awaits_turn(child):
                tree.scores[size] = score(judge, layout, child)
                lines = _rank_line(tree, lines, size)
            else:
                is_endgame = not has_face_down(child)
                tree.scores[size] = _endgame(child) if is_endgame else score(judge, layout, child)
                waiting = push(tree.heap, waiting, merit(tree, size), size)
            size += 1
    return lines, size


@inline
def _endgame(board: Board) -> float:
    """With every card face up, all that is left is to empty the talon and build."""
    return 0.5 * count_bits(board.built) - 2.0 * count_bits(board.talon)


@inline
def _rank_line(tree: Tree, lines: int, node: int) -> int:
    index = lines
    while index and merit(tree, tree.ends[index - 1]) < merit(tree, node):
        if index < len(tree.ends):
            tree.ends[index] = tree.ends[index - 1]
        index -= 1
    if index < len(tree.ends):
        tree.ends[index] = node
    return min(lines + 1, len(tree.ends))


@kernel
def line_to(layout: Array, tree: Tree, end: int) -> int:
    """Put a line in `tree.steps`, without the steps that can wait, and return its length.

    A step that could as well follow the turning of the card is better decided after seeing it.
    """
    steps, count, node = tree.steps, 0, end
    while node:
        count, node = count + 1, tree.nodes[node, PARENT]
    node = end
    for index in range(count - 1, -1, -1):
        steps[index], node = tree.nodes[node, STEP], tree.nodes[node, PARENT]
    start, goal = load(tree.nodes[0]), load(tree.nodes[end])
    if goal.built == ALL_CARDS:
        return count
    needed = count
    for index in range(count - 2, -1, -1):
        _move_step(steps, index, needed - 1)
        if _leads_to(layout, start, steps[:count], goal):
            needed -= 1
        else:
            _move_step(steps, needed - 1, index)
    return needed


@inline
def _move_step(steps: Array, origin: int, target: int) -> None:
    direction = 1 if origin < target else -1
    for index in range(origin, target, direction):
        steps[index], steps[index + direction] = steps[index + direction], steps[index]


@kernel
def _leads_to(layout: Array, board: Board, steps: Array, goal: Board) -> bool:
    for step in steps:
        if not legal_steps(layout, board)[step & 1] >> (step >> 1) & 1:
            return False
        board = after(layout, board, step)
    return board_key(layout, board) == board_key(layout, goal)
