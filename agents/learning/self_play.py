"""Training games where cards are hidden, with TD(lambda) targets on the win alone."""

import numpy as np

from solitaire_agents.games.toolkit import Toolkit
from solitaire_agents.models.adagrad import Samples, new_samples
from solitaire_agents.models.network import Network, sigmoid
from solitaire_agents.search.evaluator import evaluate, list_features, prior
from solitaire_agents.search.lookahead import (
    Lookahead,
    Tree,
    follow,
    line_to,
    look_ahead,
    new_tree,
)
from solitaire_agents.search.space import (
    Space,
    has_unseen,
    is_won,
    open_view,
    position_key,
    spell_out,
)
from solitaire_env.compiler import Array, copy_into, inline, jit, local_array, wide
from solitaire_env.core import operations
from solitaire_env.core.cards import MAX_CARDS
from solitaire_env.core.moves import MAX_MOVES
from solitaire_env.core.operations import MAX_STATE_SIZE, Rules

_MOST_SAMPLES = 2 * MAX_CARDS + 1  # Each decision but the last turns a card.


def play_games(
    toolkit: Toolkit, network: Network, limits: Lookahead, trace: float, states: Array
) -> tuple[Samples, int, int]:
    """Play each state out. Return the samples, and the counts of decisions and of wins."""
    rules, space = toolkit.variant.rules(), toolkit.new_space()
    tree, moves = new_tree(toolkit.blank, limits.positions), np.empty(MAX_MOVES, np.int32)
    samples = new_samples(len(states) * _MOST_SAMPLES)
    size, decisions, wins = _play_games(
        rules, space, network, limits, trace, states.copy(), tree, moves, samples
    )
    return Samples(*(field[:size] for field in samples)), decisions, wins


@jit
def _play_games(
    rules: Rules,
    space: Space,
    network: Network,
    limits: Lookahead,
    trace: float,
    states: Array,
    tree: Tree,
    moves: Array,
    samples: Samples,
) -> tuple[int, int, int]:
    """Each decision gives two samples.

    One is a position on the chosen line, which teaches the search where to look. The other is the
    line's end, which is what it chooses by.
    """
    view, position = local_array(MAX_STATE_SIZE, np.int8)[: states.shape[1]], tree.positions[0]
    chances = local_array(MAX_CARDS, np.float64)
    size = decisions = wins = 0
    for game in range(len(states)):
        first, turned, outcome = size, 0, 0.0
        while True:
            copy_into(view, states[game])
            operations.hide_unseen(rules, view)
            open_view(space, view, position)
            decisions += 1
            if not look_ahead(space, network, limits, tree):
                if has_unseen(space, position):
                    size = _add_sample(space, position, samples, size)
                break
            if is_won(space, tree.positions[tree.ends[0]]):
                outcome, wins = 1.0, wins + 1
                break
            steps = tree.line[: line_to(space, tree, tree.ends[0])]
            sampled = (position_key(space, position) & 0xFFFF) % len(steps)
            follow(space, position, steps[:sampled])
            size = _add_sample(space, position, samples, size)
            follow(space, position, steps[sampled:])
            size = _add_sample(space, position, samples, size)
            chances[turned] = sigmoid(evaluate(network, space, position))
            turned += 1
            for move in moves[: spell_out(space, view, steps, moves)]:
                operations.play(rules, states[game], wide(move))

        target = outcome
        for turn in range(turned - 1, -1, -1):
            samples.targets[first + 2 * turn + 1] = target
            target = trace * target + (1 - trace) * chances[turn]
            samples.targets[first + 2 * turn] = target
    return size, decisions, wins


@inline
def _add_sample(space: Space, position: Array, samples: Samples, row: int) -> int:
    samples.counts[row] = list_features(space, position, samples.features[row])
    samples.offsets[row] = prior(space, position)
    return row + 1
