"""Best-first search of Nationale, for the solver and the players alike.

It tries every move that has a direct action, take-backs included. The moves left out lead to the
same position with its columns in another order, so a search that runs dry has proved a loss.
"""

from typing import Any, NamedTuple

import numpy as np

from solitaire_agents.games.nationale.scores import score
from solitaire_agents.search.budget import Budget, Verdict
from solitaire_agents.search.containers import add_key, grown, new_key_set, pop, push
from solitaire_env.compiler import Array, copy_into, inline, jit, local_array, wide
from solitaire_env.core.moves import MAX_LEGAL_MOVES, unpack
from solitaire_env.games.nationale.actions import distinct_moves
from solitaire_env.games.nationale.knowledge import column_key, foundations_key, position_key
from solitaire_env.games.nationale.rules import CARDS_LEFT, COLUMNS, STATE_SIZE, Nationale, play

_BYTES_A_POSITION = STATE_SIZE + 4 + 2 + 4 + 8 + 48  # The tree's arrays, and the set as it grows.
_SIZE, _WAITING, _BEST = range(3)


class Tree(NamedTuple):
    states: Array
    parents: Array
    moves: Array
    scores: Array
    heap: Array
    counters: Array


class BestFirstSearch:
    """One search from `state`, in the order of `judge`'s scores, run when it is made."""

    def __init__(self, judge: Any, state: Array, budget: Budget) -> None:
        most = int(min(budget.positions - budget.searched, budget.memory // _BYTES_A_POSITION))
        room = max(most, 0) + MAX_LEGAL_MOVES + 1  # Pages that are never touched cost nothing.
        self.tree = Tree(
            np.empty((room, STATE_SIZE), np.int8),
            np.empty(room, np.int32),
            np.empty(room, np.int32),
            np.empty(room, np.float32),
            np.empty(room, np.int64),
            np.array([1, 1, 0]),
        )
        self.tree.states[0], self.tree.scores[0], self.tree.heap[0] = state, -np.inf, 0
        self.verdict = self._run(judge, budget, most)

    def _run(self, judge: Any, budget: Budget, most: int) -> Verdict:
        seen = new_key_set(1)
        while self.tree.states[self.best, CARDS_LEFT]:
            if not self.tree.counters[_WAITING]:
                return "unwinnable"
            before = self.size
            positions = budget.next_call(most - before)
            if not positions:
                return "unknown"
            seen = grown(seen, before + positions + MAX_LEGAL_MOVES)
            _expand(judge, self.tree, seen, before + positions)
            budget.searched += self.size - before
        return "winnable"

    @property
    def size(self) -> int:
        return int(self.tree.counters[_SIZE])

    @property
    def best(self) -> int:
        """The win, or the best-scored node with more cards built than the start, or the start."""
        return int(self.tree.counters[_BEST])

    def path(self) -> Array:
        """The nodes from the start to the best one."""
        nodes = [self.best]
        while nodes[-1]:
            nodes.append(self.tree.parents[nodes[-1]])
        return np.array(nodes[::-1], np.int64)

    def moves(self) -> Array:
        return np.asarray(self.tree.moves[self.path()[1:]])


@inline
def _pile_key(state: Array, pile: int) -> int:
    return column_key(state, pile) if pile < COLUMNS else foundations_key(state)


@jit
def _expand(judge: Any, tree: Tree, seen: Array, limit: int) -> None:
    """Expand the best nodes until there is a win, none is waiting, or the tree reaches `limit`."""
    rules = Nationale(1)
    moves = local_array(MAX_LEGAL_MOVES, np.int32)
    size, waiting, best = tree.counters[_SIZE], tree.counters[_WAITING], tree.counters[_BEST]
    while waiting and size < limit and tree.states[best, CARDS_LEFT]:
        node, waiting = pop(tree.heap, waiting)
        state = tree.states[node]
        key = position_key(rules, state)
        add_key(seen, key)
        for move in moves[: distinct_moves(rules, state, moves)]:
            child = tree.states[size]
            copy_into(child, state)
            play(rules, child, wide(move))
            _, source, target = unpack(move)
            change = _pile_key(child, source) - _pile_key(state, source)
            change += _pile_key(child, target) - _pile_key(state, target)
            if not add_key(seen, key + change):
                continue
            merit = score(judge, child) if child[CARDS_LEFT] else 1e6
            tree.parents[size], tree.moves[size], tree.scores[size] = node, move, merit
            if child[CARDS_LEFT] < tree.states[0, CARDS_LEFT] and merit > tree.scores[best]:
                best = size
            waiting = push(tree.heap, waiting, merit, size)
            size += 1
    tree.counters[_SIZE], tree.counters[_WAITING], tree.counters[_BEST] = size, waiting, best
