"""Klondike's players, with the budgets that were tuned for them."""

from dataclasses import dataclass

from solitaire_agents.agent import Planner
from solitaire_agents.games.klondike import action_features, features, self_play
from solitaire_agents.games.klondike.board import moves_of
from solitaire_agents.games.klondike.habits import Habits
from solitaire_agents.games.klondike.lookahead import Lookahead, new_tree
from solitaire_agents.games.klondike.opening import has_unseen_stock, opening_plan
from solitaire_agents.games.klondike.ordering import count_casual_wins
from solitaire_agents.games.klondike.players import LookaheadPlayer, RolloutPlayer
from solitaire_agents.games.klondike.rollouts import Rollouts
from solitaire_agents.games.klondike.shorten import shortened
from solitaire_agents.games.klondike.solver import find_steps
from solitaire_agents.games.toolkit import Practice, Toolkit
from solitaire_agents.learning.settings import ValueSettings
from solitaire_agents.models.adagrad import new_samples
from solitaire_agents.models.calibration import Calibration
from solitaire_agents.models.network import Network
from solitaire_agents.search.budget import Budget, Finding
from solitaire_env import Move
from solitaire_env.catalogue import Grade
from solitaire_env.compiler import Array
from solitaire_env.core.rng import new_generator

_HEURISTIC = Lookahead(positions=300, charge=0.05, margin=2.0, take_backs=True)
_TRAINING = Lookahead(positions=200, charge=0.04, margin=0.7, take_backs=True)
_VALUE = Lookahead(positions=2000, charge=0.07, margin=1.2, take_backs=True)
_ROLLOUTS = Rollouts(lines=4, rivalry=0.4, worlds=48, turns=3, lookahead=_TRAINING)
_CASUAL_TRIES = 200


@dataclass(frozen=True)
class KlondikeToolkit(Toolkit):
    draw: int
    medium_wins: range
    """A medium deal's wins in `_CASUAL_TRIES`: about the middle third of winnable tuning deals."""
    value_calibration: Calibration
    search_calibration: Calibration

    value_rows = features.ROWS
    action_rows = action_features.ROWS
    is_reversible = False
    detours_traced = 6

    def find(self, state: Array, budget: Budget, shorten: bool = True) -> Finding:
        if has_unseen_stock(state):
            return Finding("unknown")
        verdict, steps = find_steps(self.draw, state, budget)
        if steps is None:
            return Finding(verdict)
        steps = shortened(self.draw, state, steps) if shorten else steps
        return Finding(verdict, moves_of(self.draw, state, steps))

    def difficulty(self, state: Array, searched: int) -> Grade:
        wins = count_casual_wins(self.draw, state, _CASUAL_TRIES, new_generator(0))
        if wins in self.medium_wins:
            return Grade.MEDIUM
        return Grade.HARD if wins < self.medium_wins.start else Grade.EASY

    def opening(self, view: Array) -> tuple[Move, ...]:
        return opening_plan(self.draw, view) if has_unseen_stock(view) else ()

    def heuristic(self) -> Planner:
        return LookaheadPlayer(self.draw, Habits(), _HEURISTIC, Calibration())

    def value_player(self, network: Network) -> Planner:
        return LookaheadPlayer(self.draw, network, _VALUE, self.value_calibration)

    def search_player(self, network: Network, seed: int) -> Planner:
        return RolloutPlayer(self.draw, network, _VALUE, self.search_calibration, _ROLLOUTS, seed)

    def practise(
        self, network: Network, settings: ValueSettings, states: Array, games_so_far: int
    ) -> Practice:
        lookahead = _TRAINING._replace(positions=round(_TRAINING.positions * settings.effort))
        samples = new_samples(len(states) * self_play.SAMPLES_A_GAME)
        tree = new_tree(lookahead.positions)
        counts = self_play.play_games(
            network, lookahead, self.draw, float(settings.trace), states, tree, samples
        )
        return Practice(samples, *counts)
