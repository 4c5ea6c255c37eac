"""What SB3's wrappers do to observations, as functions that keep no state of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecNormalize

from solitaire_agents.models.policy_file import PolicyError
from solitaire_env.compiler import Array

Parts = dict[str, Array]
"""A batch in the form of `DictObservation`. A flat observation has the one part `FLAT`."""

FLAT = "observations"


def parts_of(value: Any) -> dict[str, Any]:
    """A space, a batch or its statistics by part, whether it is flat or a dict."""
    return dict(value.items()) if isinstance(value, dict | spaces.Dict) else {FLAT: value}


class Normaliser:
    """A `VecNormalize`, frozen. It keeps no environment, so it can go to a worker."""

    def __init__(self, wrapper: VecNormalize) -> None:
        if type(wrapper).normalize_obs is not VecNormalize.normalize_obs:
            raise PolicyError(f"{type(wrapper).__name__} normalises in a way that cannot be played")
        parts = parts_of(wrapper.observation_space)
        if FLAT not in parts:
            raise PolicyError(f"a VecNormalize over the keys {', '.join(parts)} cannot be played")
        self.space = parts[FLAT]
        statistics = parts_of(wrapper.obs_rms)
        self.has_seen_observations = all(part.count >= 1 for part in statistics.values())
        self.names = set(statistics)
        self._clip = wrapper.clip_obs
        self._scales = {
            name: (part.mean.copy(), np.sqrt(part.var + wrapper.epsilon))
            for name, part in statistics.items()
        }

    def __call__(self, parts: Parts) -> Parts:
        return parts | {
            name: np.clip((parts[name] - mean) / spread, -self._clip, self._clip).astype(np.float32)
            for name, (mean, spread) in self._scales.items()
        }


@dataclass(frozen=True)
class Inputs:
    """The way from the environment's observations to those that a model was trained on."""

    as_dict: bool
    frames: int
    frame_type: Any
    normaliser: Normaliser | None

    def __call__(
        self, observations: Array, masks: Array, stacks: Sequence[Parts | None]
    ) -> tuple[Array | Parts, Sequence[Parts | None]]:
        """The model's input, and each game's frame stack for its next step."""
        parts = {FLAT: observations}
        if self.as_dict:
            parts = {FLAT: observations.astype(np.float32), "action_mask": masks.astype(np.float32)}
        normaliser = self.normaliser
        if normaliser and normaliser.space.shape == observations.shape[1:]:
            parts, normaliser = normaliser(parts), None  # It lay beneath any frame stack.
        if self.frames > 1:
            parts = {name: self._stacked(name, frame, stacks) for name, frame in parts.items()}
            rows = range(len(observations))
            stacks = [{name: part[row] for name, part in parts.items()} for row in rows]
        if normaliser:
            parts = normaliser(parts)
        return parts if self.as_dict else parts[FLAT], stacks

    def _stacked(self, name: str, frame: Array, stacks: Sequence[Parts | None]) -> Array:
        """As in `VecFrameStack`: zeros before the game, and every frame in the space's own type."""
        count, size = frame.shape
        stacked = np.zeros((count, self.frames * size), self.frame_type)
        stacked[:, -size:] = frame
        for row, stack in enumerate(stacks):
            if stack is not None:
                stacked[row, :-size] = stack[name][size:]
        return stacked
