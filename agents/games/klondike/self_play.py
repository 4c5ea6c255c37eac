"""Training games for Klondike's value network, with TD(lambda) targets on the win alone."""

import numpy as np

from solitaire_agents.games.klondike.board import (
    ALL_CARDS,
    HOME,
    LAYOUT_SIZE,
    after,
    dealt_card,
    has_face_down,
    load,
    read_board,
    turn_up,
)
from solitaire_agents.games.klondike.features import list_features
from solitaire_agents.games.klondike.lookahead import Lookahead, Tree, line_to, look_ahead
from solitaire_agents.models.adagrad import Samples
from solitaire_agents.models.network import Network, evaluate, sigmoid
from solitaire_env.compiler import Array, jit, local_array
from solitaire_env.core.rng import mix
from solitaire_env.games.klondike.rules import DEALT_FACE_DOWN

SAMPLES_A_GAME = 2 * DEALT_FACE_DOWN + 1


@jit
def play_games(
    network: Network,
    limits: Lookahead,
    draw: int,
    trace: float,
    states: Array,
    tree: Tree,
    samples: Samples,
) -> tuple[int, int]:
    """Play each state out, into its own `SAMPLES_A_GAME` rows. Return the decisions and the wins.

    Each decision gives two samples: a position on the chosen line, which teaches the search where
    to look, and the line's end, which is what it chooses by.
    """
    layout = local_array(LAYOUT_SIZE, np.int64)
    chances = local_array(SAMPLES_A_GAME, np.float64)
    decisions = wins = 0
    for game in range(len(states)):
        board = read_board(draw, states[game], layout)
        first, turned, outcome = game * SAMPLES_A_GAME, 0, 0.0
        while True:
            lines, _ = look_ahead(network, limits, layout, board, tree)
            decisions += 1
            row = first + 2 * turned
            if not lines:
                if has_face_down(board):
                    samples.counts[row] = list_features(layout, board, samples.features[row])
                break
            end = tree.ends[0]
            if load(tree.nodes[end]).built == ALL_CARDS:
                outcome, wins = 1.0, wins + 1
                break
            count = line_to(layout, tree, end)
            sampled = (mix(board.face_up) & 0xFFFF) % count
            for index in range(count):
                if index == sampled:
                    samples.counts[row] = list_features(layout, board, samples.features[row])
                board = after(layout, board, tree.steps[index])
            samples.counts[row + 1] = list_features(layout, board, samples.features[row + 1])
            chances[turned] = sigmoid(
                evaluate(network, samples.features[row + 1, : samples.counts[row + 1]])
            )
            turned += 1
            column = layout[HOME + (tree.steps[count - 1] >> 1)]
            board = turn_up(board, column, dealt_card(layout, board, column))

        target = outcome
        for turn in range(turned - 1, -1, -1):
            samples.targets[first + 2 * turn + 1] = target
            target = trace * target + (1 - trace) * chances[turn]
            samples.targets[first + 2 * turn] = target
    return decisions, wins
