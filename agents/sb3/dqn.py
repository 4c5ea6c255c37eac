"""SB3's DQN with action masks, which it reads from the end of each observation."""

from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor

from solitaire_agents.players.policies import sample
from solitaire_agents.sb3.ratings import RatingNetwork, Ratings, simulator_of
from solitaire_agents.sb3.tokens.network import TokenNetwork
from solitaire_env.compiler import Array

_RATING_SCALE = 0.1  # Actions differ by far less in value than in a policy's logits.


class _DuelingNetwork(BasePolicy):
    """An action's Q is the value plus its rating's lead over the mean (Wang et al., 2016).

    An illegal action's is so low that no maximum takes it, which is all that DQN's update needs.
    """

    def __init__(self, observation_space: Any, action_space: Any, network: RatingNetwork) -> None:
        super().__init__(observation_space, action_space)
        self.network = network

    def forward(self, observations: Tensor) -> Tensor:
        legal, values = self.network(observations)
        leads = _RATING_SCALE * legal.ratings
        means = torch.zeros_like(values).scatter_reduce(
            0, legal.games, leads, "mean", include_self=False
        )
        q_values: Ratings = legal._replace(ratings=leads + (values - means)[legal.games])
        return q_values.dense(len(values), self.network.simulator.action_count)

    def _predict(self, observation: Any, deterministic: bool = True) -> Tensor:
        return self.forward(observation).argmax(dim=1)


class MaskedDqnPolicy(DQNPolicy):
    def __init__(
        self, *arguments: Any, network_class: type[RatingNetwork] = TokenNetwork, **options: Any
    ) -> None:
        self._network_class = network_class
        super().__init__(*arguments, **options)

    def make_q_net(self) -> Any:
        network = self._network_class(simulator_of(self.observation_space, "MaskedDQN"))
        return _DuelingNetwork(self.observation_space, self.action_space, network).to(self.device)

    @property
    def network(self) -> RatingNetwork:
        return self.q_net.network  # type: ignore[return-value]

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"network_class": self._network_class}


class MaskedDQN(DQN):
    """It explores among the legal actions, and decides for each game apart whether to."""

    policy: MaskedDqnPolicy

    def _sample_action(
        self, learning_starts: int, action_noise: Any = None, n_envs: int = 1
    ) -> tuple[Array, Array]:
        assert isinstance(self._last_obs, np.ndarray)
        rate = 1.0 if self.num_timesteps < learning_starts else self.exploration_rate
        actions = self._explore(self._last_obs, rate)
        return actions, actions

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Array, Any]:
        if deterministic:
            return self.policy.predict(observation, state, episode_start, deterministic)
        actions = self._explore(np.atleast_2d(observation), self.exploration_rate)
        return actions.reshape(np.shape(observation)[:-1]), state

    def _explore(self, observations: Array, rate: float) -> Array:
        actions, _ = self.policy.predict(observations, deterministic=True)
        explores = np.random.random(len(actions)) < rate
        masks = observations[explores, -self.policy.network.simulator.action_count :]
        actions[explores] = sample(masks, np.random.random(len(masks)))
        return actions
