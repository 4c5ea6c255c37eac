"""An environment's observation space and action space."""

from typing import Any

import numpy as np
from gymnasium import spaces

from solitaire_env.simulator import Simulator


def spaces_of(
    simulator: Simulator, on_illegal: str = "ignore"
) -> tuple[spaces.Box, "spaces.Discrete[Any]"]:
    """One environment's observation space and action space."""
    high = np.full(simulator.observation_size, simulator.variant.largest_count, np.uint8)
    high[-simulator.action_count :] = 1
    box = spaces.Box(np.zeros_like(high), high, dtype=np.uint8)
    # A policy is handed only the spaces, and those of two games can otherwise be alike.
    played_with = {name: getattr(simulator, name) for name in ("game", "moves", "thoughtful")}
    vars(box)["played_with"] = played_with
    actions: spaces.Discrete[Any] = spaces.Discrete(simulator.action_count)
    vars(actions)["on_illegal"] = on_illegal  # So a saved model can be played as it was trained.
    return box, actions
