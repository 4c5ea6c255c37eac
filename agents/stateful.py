"""Policies that remember the game so far, as a recurrent network or a frame stack does."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from solitaire_agents.agent import Line, Policy
from solitaire_agents.models.policy_file import PolicyError
from solitaire_env.compiler import Array

NEEDS_HISTORY = "the policy remembers a game's earlier steps, so it plays only whole games"


class StatefulPolicy(Policy):
    """A `Policy` with a memory for each game. Its caller holds the memories, so games never mix."""

    @abstractmethod
    def act(
        self, observations: Array, masks: Array, steps: Array, memories: Sequence[Any]
    ) -> tuple[Array, Sequence[Any]]:
        """An action and a new memory for each row, which must not depend on the other rows.

        A row's memory is None at its game's first step, and later the one that was last returned
        for it. Leave the given memories unchanged: after an error a step is asked for again.
        """

    def choose(self, observations: Array, masks: Array, steps: Array) -> Array:
        """The first action of each game. Later ones need `act`."""
        if np.any(steps):
            raise PolicyError(f"{NEEDS_HISTORY}: call `act` with its memories")
        return self.act(observations, masks, steps, [None] * len(observations))[0]

    def lines(self, view: Array) -> list[Line]:
        raise PolicyError(f"{NEEDS_HISTORY}: use `evaluate` or `play_games`")
