"""The `maskable-ppo` learner: sb3-contrib's MaskablePPO on the native batch, a rollout a round."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from solitaire_agents.agent import Agent
from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.learning.settings import PpoSettings
from solitaire_agents.models.network import Network
from solitaire_agents.models.policy_file import policy_bytes
from solitaire_agents.players.card_scorer import ScorerPolicy
from solitaire_agents.sb3.card_policy import CardPolicy
from solitaire_agents.sb3.vec_env import SolitaireVecEnv
from solitaire_env import SolitaireError

# With the weights, the optimiser and the generators, these are all that one round leaves the next.
_CARRIED = ("env", "num_timesteps", "_last_obs", "_last_episode_starts")


class PpoLearner:
    def __init__(
        self,
        game: str,
        settings: PpoSettings,
        seed: int,
        env_options: Mapping[str, Any],
        device: str,
        threads: int,
    ) -> None:
        torch.set_num_threads(threads)
        torch.distributions.Distribution.set_default_validate_args(False)
        _check_device(device)
        env = SolitaireVecEnv(game, settings.num_envs, **env_options)
        self._settings, self._simulator = settings, env.batch.simulator
        self._difficulty = env_options.get("difficulty")
        shared = {name: value for name, value in vars(settings).items() if name != "num_envs"}
        self._model = MaskablePPO(
            CardPolicy, env, seed=seed, device=device, stats_window_size=1000, **shared
        )
        self._model.set_logger(Logger(None, []))

    @property
    def steps(self) -> int:
        return self._model.num_timesteps

    def train_round(self, progress: float) -> dict[str, float]:
        model, settings, remaining = self._model, self._settings, max(1 - progress, 0.0)
        model.lr_schedule = lambda _: settings.learning_rate * remaining
        model.ent_coef = settings.ent_coef * remaining
        rollout = settings.n_steps * settings.num_envs
        model.learn(rollout, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
        logged = model.logger.name_to_value
        names = "entropy_loss", "value_loss", "approx_kl", "explained_variance"
        figures = {name: float(logged[f"train/{name}"]) for name in names}
        if model.ep_success_buffer and model.ep_info_buffer:
            figures["win_rate"] = float(np.mean(model.ep_success_buffer))
            figures["episode_reward"] = float(np.mean([game["r"] for game in model.ep_info_buffer]))
        return figures

    def set_difficulty(self, difficulty: str | None) -> None:
        assert self._model.env is not None
        self._model.env.env_method("set_difficulty", difficulty or self._difficulty)

    def _network(self) -> Network:
        assert isinstance(self._model.policy, CardPolicy)
        return self._model.policy.actor_network()

    def agent(self) -> Agent:
        return ScorerPolicy(self._simulator, self._network())

    def policy(self, provenance: Mapping[str, Any]) -> bytes:
        details = {**provenance, "steps": self.steps}
        return policy_bytes(
            "ppo",
            self._simulator,
            TOOLKITS[self._simulator.game].features,
            self._network(),
            details,
        )

    def checkpoint(self) -> bytes:
        content = io.BytesIO()
        state = {
            "parameters": self._model.get_parameters(),
            "carried": {name: getattr(self._model, name) for name in _CARRIED},
            "generators": (torch.get_rng_state(), np.random.get_state()),
        }
        torch.save(state, content)
        return content.getvalue()

    def restore(self, checkpoint: bytes) -> None:
        # Like an SB3 zip this is a pickle, and is opened only for a run that the user named.
        state = torch.load(io.BytesIO(checkpoint), map_location="cpu", weights_only=False)
        self._model.set_parameters(state["parameters"])
        vars(self._model).update(state["carried"])
        torch.set_rng_state(state["generators"][0])
        np.random.set_state(state["generators"][1])


def _check_device(device: str) -> None:
    if device != "auto":
        try:
            torch.empty(1, device=device)
        except (RuntimeError, AssertionError, NotImplementedError) as error:
            cause = str(error).partition("\n")[0][:120]
            raise SolitaireError(f"torch cannot use the device {device!r}: {cause}") from None
