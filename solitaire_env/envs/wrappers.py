"""Other forms of the observation."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space

from solitaire_env.compiler import Array
from solitaire_env.errors import SolitaireError


class DictObservation(
    gymnasium.ObservationWrapper[dict[str, Array], Any, Array], RecordConstructorArgs
):
    """Gives `{"observations", "action_mask"}` as float32, the form that RLlib's masking takes.

    The mask is the game's own, whatever the wrappers beneath have made of the observation.
    """

    def __init__(self, env: gymnasium.Env[Array, Any]) -> None:
        if isinstance(env, VectorEnv):
            raise SolitaireError("DictObservation wraps one game; VectorDictObservation, a batch")
        RecordConstructorArgs.__init__(self)
        gymnasium.ObservationWrapper.__init__(self, env)
        self.observation_space = _dict_space(env.observation_space, env.action_space)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Array], dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        return self._with_current_mask(observation), info

    def step(self, action: Any) -> tuple[dict[str, Array], Any, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        return self._with_current_mask(observation), reward, terminated, truncated, info

    def _with_current_mask(self, observation: Any) -> dict[str, Array]:
        return _as_dict(observation, self.env.get_wrapper_attr("action_masks")())

    def observation(self, observation: Array) -> dict[str, Array]:
        """Convert a stored observation. A changed one has lost its mask, and gets the game's."""
        game: Any = self.unwrapped
        if self.env.observation_space is game.observation_space:
            return _as_dict(observation, observation[-game.action_space.n :])
        return self._with_current_mask(observation)


class VectorDictObservation(VectorWrapper):
    """`DictObservation` for a batch, native or not, in any autoreset mode."""

    def __init__(self, env: VectorEnv[Any, Any, Any]) -> None:
        if not isinstance(env, VectorEnv):
            raise SolitaireError("VectorDictObservation wraps a batch; DictObservation, one game")
        super().__init__(env)
        single = _dict_space(env.single_observation_space, env.single_action_space)
        self.single_observation_space = single
        self.observation_space = batch_space(single, env.num_envs)
        self._masks = np.zeros((env.num_envs, *single["action_mask"].shape), np.int8)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Array], dict[str, Any]]:
        observations, info = self.env.reset(seed=seed, options=options)
        return self._with_masks(observations, info), info

    def step(self, actions: Any) -> tuple[dict[str, Array], Any, Any, Any, dict[str, Any]]:
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        for row in np.flatnonzero(info.get("_final_obs", ())):
            mask = info["final_info"]["action_mask"][row]
            info["final_obs"][row] = _as_dict(info["final_obs"][row], mask)
        return self._with_masks(observations, info), rewards, terminated, truncated, info

    def _with_masks(self, observations: Array, info: dict[str, Any]) -> dict[str, Array]:
        if not isinstance(info, dict):
            raise SolitaireError("VectorDictObservation goes beneath DictInfoToList, not over it")
        reported = info["_action_mask"]  # A partial reset says nothing of the other games.
        self._masks[reported] = info["action_mask"][reported]
        return _as_dict(observations, self._masks)


def _dict_space(flat: Any, actions: Any) -> Any:
    if not isinstance(flat, spaces.Box) or not isinstance(actions, spaces.Discrete):
        raise SolitaireError(
            "the dict form needs a Box of observations and Discrete actions, not a "
            f"{type(flat).__name__} and a {type(actions).__name__}"
        )
    observations = spaces.Box(flat.low.astype(np.float32), flat.high.astype(np.float32))
    if hasattr(flat, "played_with"):
        vars(observations)["played_with"] = flat.played_with
    mask = spaces.Box(0, 1, (int(actions.n),), np.float32)
    return spaces.Dict(action_mask=mask, observations=observations)


def _as_dict(observation: Array, mask: Array) -> dict[str, Array]:
    return {"action_mask": mask.astype(np.float32), "observations": observation.astype(np.float32)}
