"""A fair Monte Carlo tree search for games with hidden cards, with the shipped value at its leaves.

solitaire evaluate --game klondike-turn3 --agent examples/mcts.py:TreeSearch --deals 100
"""

import zlib

import numpy as np

from solitaire_agents import load_value
from solitaire_env import Simulator


class Node:
    """One view, with its actions' mean values over the worlds that have passed through it."""

    def __init__(self, actions, first_values):
        self.actions, self.totals, self.visits = actions, first_values, np.ones(len(actions))

    def choose(self, exploration):
        bonus = exploration * np.sqrt(np.log(self.visits.sum()) / self.visits)
        return np.argmax(self.totals / self.visits + bonus)


class TreeSearch:
    """Each simulation deals the unseen cards afresh. Nodes are views, so none knows that deal."""

    def __init__(self, game, seed=0, simulations=32, exploration=0.1, positions=30):
        self.simulator, self.value = Simulator(game), load_value(game, positions=positions)
        self.seed, self.simulations, self.exploration = seed, simulations, exploration

    def plan(self, view):
        simulator = self.simulator
        if simulator.ended([view])[0]:
            return []
        # Seeded by what the player sees, so that a position is always played the same way.
        seed = (self.seed << 32) | zlib.crc32(view.tobytes())
        tree = {}
        for world in simulator.sample(view, self.simulations, seed):
            self.simulate(tree, world)
        root = tree[self.key(view)]
        best = np.argmax(root.totals / root.visits)
        return simulator.action_to_moves(view, root.actions[best])

    def key(self, state):
        return self.simulator.views([state]).tobytes()

    def simulate(self, tree, state):
        """Walk down to a new view, rate its actions, and add the result to the path."""
        simulator, path = self.simulator, {}
        while (key := self.key(state)) in tree and key not in path:
            path[key] = tree[key].choose(self.exploration)
            state = simulator.step([state], [tree[key].actions[path[key]]])[0]
        if key in path or simulator.ended([state])[0]:  # A circle, a dead end or a win.
            result = float(simulator.won([state])[0])
        else:
            actions = np.flatnonzero(simulator.masks([state])[0, :-1])
            children = simulator.step(np.tile(state, (len(actions), 1)), actions)
            values = self.value([state, *children])
            result, tree[key] = values[0], Node(actions, values[1:])
        for key, choice in path.items():
            tree[key].totals[choice] += result
            tree[key].visits[choice] += 1
