"""The `ppo` policy without torch: one small network rates every legal action.

It reads the observation alone. An action's features describe its card and that card's relatives,
so what is learned about one card serves for all of them.
"""

from typing import NamedTuple

import numpy as np

from solitaire_agents.agent import Policy
from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.games.toolkit import action_features, state_features
from solitaire_agents.models.network import MAX_FEATURES, Network, logit_of
from solitaire_agents.players.policies import checked_batch, random_numbers, sample
from solitaire_env import Simulator
from solitaire_env.checks import checked_rows, restored_views
from solitaire_env.compiler import Array, jit
from solitaire_env.core.operations import Rules


class LegalActions(NamedTuple):
    """Every legal action of a batch, in order, with a row of features each."""

    games: Array
    actions: Array
    features: Array


def views_of(simulator: Simulator, observations: Array) -> Array:
    """It refuses anything but true observations, whose masks can then be trusted too."""
    rows = checked_rows(observations, simulator.observation_size, "the observations")
    return restored_views(simulator.variant, simulator.rules, rows)


def describe_actions(simulator: Simulator, views: Array, observations: Array) -> LegalActions:
    masks = observations[:, -simulator.action_count :]
    games, actions = np.divmod(np.flatnonzero(masks != 0), simulator.action_count)
    ends = np.searchsorted(games, np.arange(len(views) + 1))
    features = TOOLKITS[simulator.game].new_action_features(len(actions))
    _describe_actions(simulator.rules, views, ends, actions, features)
    return LegalActions(games, actions, features)


def describe_states(simulator: Simulator, views: Array) -> tuple[Array, Array]:
    """The features of all the views end to end, and where each view's begin."""
    features, starts = np.empty(MAX_FEATURES * len(views), np.int32), np.empty(len(views), np.int32)
    return features[: _describe_states(simulator.rules, views, features, starts)], starts


class ScorerPolicy(Policy):
    """Takes the best-rated action, or samples from the ratings where that could loop for ever."""

    def __init__(self, simulator: Simulator, network: Network, seed: int = 0) -> None:
        super().__init__(simulator)
        self._network, self._seed = network, seed
        self._samples = simulator.moves == "table" or TOOLKITS[simulator.game].is_reversible

    def choose(self, observations: Array, masks: Array, steps: Array) -> Array:
        observations, masks, steps = checked_batch(self.simulator, observations, masks, steps)
        legal = describe_actions(
            self.simulator, views_of(self.simulator, observations), observations
        )
        ratings = np.empty(len(legal.actions))
        _rate(self._network, legal.features, ratings)
        logits = np.full(masks.shape, -np.inf)
        logits[legal.games, legal.actions] = ratings
        if not self._samples:
            return np.asarray(logits.argmax(axis=1))
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return sample(weights, random_numbers(observations, steps, self._seed))


@jit
def _describe_actions(
    rules: Rules, views: Array, ends: Array, actions: Array, features: Array
) -> None:
    for game in range(len(views)):
        first, end = ends[game], ends[game + 1]
        if end > first + 1:  # Where there is no choice, as when conceding, ratings do not matter.
            action_features(rules, views[game], actions[first:end], features[first:end])


@jit
def _describe_states(rules: Rules, views: Array, features: Array, starts: Array) -> int:
    count = 0
    for game in range(len(views)):
        starts[game] = count
        count += state_features(rules, views[game], features[count:])
    return count


@jit
def _rate(network: Network, features: Array, ratings: Array) -> None:
    for action in range(len(ratings)):
        ratings[action] = logit_of(network, features[action])
