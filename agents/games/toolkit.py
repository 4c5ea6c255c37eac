"""What each game supplies to the shared solver, learners and hints."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from solitaire_agents.agent import Planner
from solitaire_agents.learning.settings import ValueSettings
from solitaire_agents.models.adagrad import Samples
from solitaire_agents.models.network import Network
from solitaire_agents.search.budget import Budget, Finding
from solitaire_env import Move
from solitaire_env.catalogue import Grade
from solitaire_env.compiler import Array, operation
from solitaire_env.core.operations import Rules


class Practice(NamedTuple):
    samples: Samples
    decisions: int
    wins: int


@dataclass(frozen=True)
class Toolkit(ABC):
    value_rows: ClassVar[int]
    """How many different features `state_features` can list."""
    action_rows: ClassVar[int]
    is_reversible: ClassVar[bool]
    """Whether direct actions can undo each other, so that a policy must sample or loop."""
    detours_traced: ClassVar[int]
    """How many of a player's own moves a hint can afford to plan from afresh."""

    @abstractmethod
    def find(self, state: Array, budget: Budget, shorten: bool = True) -> Finding:
        """Search exhaustively for a win or, in a view, for a way to turn an unknown card."""

    @abstractmethod
    def difficulty(self, state: Array, searched: int) -> Grade:
        """Grade a winnable deal, which `find` took `searched` positions to solve."""

    def opening(self, view: Array) -> tuple[Move, ...]:
        """What to play while the view lacks something that direct actions take as known."""
        return ()

    @abstractmethod
    def heuristic(self) -> Planner: ...

    @abstractmethod
    def value_player(self, network: Network) -> Planner: ...

    @abstractmethod
    def search_player(self, network: Network, seed: int) -> Planner: ...

    @abstractmethod
    def practise(
        self, network: Network, settings: ValueSettings, states: Array, games_so_far: int
    ) -> Practice:
        """Play training games, and return what the value network should learn from them."""


@operation
def state_features(rules: Rules, view: Array, features: Array) -> int:
    """List the features of a position for the policy's critic, and return their count."""
    raise NotImplementedError


@operation
def action_features(rules: Rules, view: Array, actions: Array, features: Array) -> None:
    """Write a row of `ACTION_FEATURES` features for each of the legal `actions`."""


ACTION_FEATURES = 20
