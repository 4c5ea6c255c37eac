"""Nationale's players. Nothing is hidden, so each searches for a whole win within its budget."""

from dataclasses import dataclass
from typing import Any

from solitaire_agents.agent import Line, Planner
from solitaire_agents.games.nationale import action_features, features, practice
from solitaire_agents.games.nationale.best_first import BestFirstSearch
from solitaire_agents.games.nationale.scores import Habits
from solitaire_agents.games.nationale.shorten import shortened
from solitaire_agents.games.toolkit import Practice, Toolkit
from solitaire_agents.learning.settings import ValueSettings
from solitaire_agents.models.adagrad import new_samples
from solitaire_agents.models.network import Network
from solitaire_agents.search.budget import Budget, Finding
from solitaire_env.catalogue import Grade
from solitaire_env.checks import checked_state
from solitaire_env.compiler import Array
from solitaire_env.core.moves import decode_all
from solitaire_env.games.registry import VARIANTS

_HEURISTIC_POSITIONS = 10_000
_TRAINING_POSITIONS = 15_000
_VALUE_POSITIONS = 50_000
_SEARCH_POSITIONS = 2_000_000
_MEDIUM_POSITIONS = range(4_000, 6_800)
"""What the solver searches in a medium deal: about the middle third of winnable tuning deals."""


class BestFirstPlayer(Planner):
    """Plays the win that it finds, or else on to its best position with more cards built."""

    def __init__(self, judge: Any, positions: int) -> None:
        self._judge, self._positions = judge, positions

    def lines(self, view: Array) -> list[Line]:
        view = checked_state(VARIANTS["nationale"], view)
        search = BestFirstSearch(self._judge, view, Budget(self._positions))
        if search.verdict == "unwinnable" or not search.best:
            return []
        moves = tuple(decode_all(shortened(view, search.moves())))
        return [Line(moves, 1.0 if search.verdict == "winnable" else None)]


@dataclass(frozen=True)
class NationaleToolkit(Toolkit):
    value_rows = features.ROWS
    action_rows = action_features.ROWS
    is_reversible = True
    detours_traced = 2

    def find(self, state: Array, budget: Budget, shorten: bool = True) -> Finding:
        search = BestFirstSearch(Habits(), state, budget)
        if search.verdict != "winnable":
            return Finding(search.verdict)
        moves = shortened(state, search.moves()) if shorten else search.moves()
        return Finding("winnable", tuple(decode_all(moves)))

    def difficulty(self, state: Array, searched: int) -> Grade:
        if searched in _MEDIUM_POSITIONS:
            return Grade.MEDIUM
        return Grade.EASY if searched < _MEDIUM_POSITIONS.start else Grade.HARD

    def heuristic(self) -> Planner:
        return BestFirstPlayer(Habits(), _HEURISTIC_POSITIONS)

    def value_player(self, network: Network) -> Planner:
        return BestFirstPlayer(network, _VALUE_POSITIONS)

    def search_player(self, network: Network, seed: int) -> Planner:
        return BestFirstPlayer(network, _SEARCH_POSITIONS)

    def practise(
        self, network: Network, settings: ValueSettings, states: Array, games_so_far: int
    ) -> Practice:
        judge = Habits() if games_so_far < settings.solver_games else network
        positions = round(_TRAINING_POSITIONS * settings.effort)
        samples = new_samples(len(states) * practice.SAMPLES_A_GAME)
        lengths = [
            practice.practise(judge, state, positions, samples, game * practice.SAMPLES_A_GAME)
            for game, state in enumerate(states)
        ]
        return Practice(samples, sum(max(length, 1) for length in lengths), sum(map(bool, lengths)))
