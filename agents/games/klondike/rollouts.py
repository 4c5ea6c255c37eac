"""Weighing Klondike lines by playing on from them over sampled face-down cards."""

from typing import NamedTuple

import numpy as np

from solitaire_agents.games.klondike.board import ALL_CARDS, HOME, after, load, talon_cards, turn_up
from solitaire_agents.games.klondike.lookahead import Lookahead, Tree, line_to, look_ahead, score
from solitaire_agents.models.network import Network, sigmoid
from solitaire_env.compiler import Array, append, jit, local_array, lowest_bit
from solitaire_env.core.cards import DECK
from solitaire_env.core.rng import shuffle


class Rollouts(NamedTuple):
    lines: int
    """How many of the best lines are weighed."""
    rivalry: float
    """A line this far behind the best, in the logit, is not weighed."""
    worlds: int
    """About how many orders of the unseen cards each line is played in."""
    turns: int
    """How many cards are turned before the network's estimate is taken."""
    lookahead: Lookahead


@jit
def roll_out(
    network: Network,
    plan: Rollouts,
    layout: Array,
    ends: Array,
    columns: Array,
    generator: Array,
    tree: Tree,
    chances: Array,
) -> None:
    """Estimate the chance of winning from each of `ends`, boards about to turn a card in `columns`.

    Unseen cards are dealt in the order in which they are turned, whichever column that is in. It
    is the same lottery, but lines then meet the same luck, which cancels when they are compared.
    Each unseen card comes first equally often. The player in a rollout sees no more than we do.
    """
    first = load(ends[0])
    unseen = ALL_CARDS & ~(first.built | first.face_up | talon_cards(layout, first))
    cards, order = local_array(DECK, np.int64), local_array(DECK, np.int64)
    count = 0
    while unseen:
        count = append(cards, count, lowest_bit(unseen))
        unseen &= unseen - 1
    worlds = count * min(max(plan.worlds // count, 1), count * count // 2 + 1)
    for world in range(worlds):
        for index in range(count):
            order[index] = cards[(world + index) % count]
        shuffle(order[1:count], generator)
        for line in range(len(ends)):
            board, column, chance = load(ends[line]), columns[line], 0.0
            for turn in range(plan.turns):
                layout[HOME + order[turn]] = column
                board = turn_up(board, column, order[turn])
                if not look_ahead(network, plan.lookahead, layout, board, tree)[0]:
                    break
                if load(tree.nodes[tree.ends[0]]).built == ALL_CARDS:
                    chance = 1.0
                    break
                for step in tree.steps[: line_to(layout, tree, tree.ends[0])]:
                    board, column = after(layout, board, step), layout[HOME + (step >> 1)]
                if turn == plan.turns - 1:
                    chance = sigmoid(score(network, layout, board))
            chances[line] += chance / worlds
