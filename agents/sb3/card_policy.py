"""A MaskablePPO policy that shares its weights between cards: `card_scorer`, in torch."""

from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from torch import Tensor, nn

from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.models.network import WIDTH, Network, aligned_network
from solitaire_agents.players.card_scorer import describe_actions, describe_states, views_of
from solitaire_env import Simulator, SolitaireError
from solitaire_env.compiler import Array

_CRITIC_WIDTH = 16
_ILLEGAL_LOGIT = -1e8


class _SparseNetwork(nn.Module):
    """A sum of embeddings, a ReLU and a linear head, as in `solitaire_agents.models.network`."""

    def __init__(self, rows: int, width: int, head_scale: float) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(rows, width, mode="sum")
        self.head = nn.Parameter(head_scale * (-1.0) ** torch.arange(width))
        nn.init.normal_(self.embeddings.weight, 0.002, 0.02)

    def forward(self, features: Array, starts: Array | None = None) -> Tensor:
        inputs = [
            torch.as_tensor(a, device=self.head.device) for a in (features, starts) if a is not None
        ]
        return torch.relu(self.embeddings(*inputs)) @ self.head


class _ActorCritic(nn.Module):
    """Stands where SB3 has its MLP, and gives the logits and the value themselves."""

    def __init__(self, simulator: Simulator) -> None:
        super().__init__()
        toolkit = TOOLKITS[simulator.game]
        self._simulator = simulator
        self.actor = _SparseNetwork(toolkit.action_rows, WIDTH, head_scale=0.1)
        self.critic = _SparseNetwork(toolkit.value_rows, _CRITIC_WIDTH, head_scale=0.02)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        seen = observations.cpu().numpy()
        views = self._views(seen)
        return self._logits(views, seen), self._values(views)

    def forward_actor(self, observations: Tensor) -> Tensor:
        seen = observations.cpu().numpy()
        return self._logits(self._views(seen), seen)

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self._values(self._views(observations.cpu().numpy()))

    def _views(self, seen: Array) -> Array:
        simulator = self._simulator
        try:
            return views_of(simulator, seen)
        except SolitaireError:
            raise SolitaireError(
                f"this CardPolicy reads the unchanged observations of {simulator.game} with "
                f"{simulator.moves} moves, and got others: it cannot move to another game, "
                "and a VecNormalize needs norm_obs=False"
            ) from None

    def _logits(self, views: Array, seen: Array) -> Tensor:
        legal = describe_actions(self._simulator, views, seen)
        ratings = self.actor(legal.features)  # Only legal actions are rated, and they are few.
        logits = ratings.new_full((len(seen), self._simulator.action_count), _ILLEGAL_LOGIT)
        where = torch.as_tensor(legal.games), torch.as_tensor(legal.actions)
        return logits.index_put(where, ratings)  # type: ignore[no-any-return]

    def _values(self, views: Array) -> Tensor:
        return self.critic(*describe_states(self._simulator, views))[:, None]  # type: ignore[no-any-return]


class CardPolicy(MaskableActorCriticPolicy):
    """Use it as `MaskablePPO(CardPolicy, env)`, on any of the games with its flat observation."""

    _unusable_options: tuple[str, ...] = ()

    def __init__(
        self,
        observation_space: Any,
        action_space: Any,
        lr_schedule: Any,
        net_arch: Any = None,
        *arguments: Any,
        **options: Any,
    ) -> None:
        super().__init__(
            observation_space, action_space, lr_schedule, net_arch, *arguments, **options
        )
        # The actor and the critic share no weights either way. This only picks SB3's code path.
        self.share_features_extractor = True
        asked = {
            "net_arch": net_arch is not None,
            "activation_fn": self.activation_fn not in (nn.Tanh, nn.ReLU),  # SB3's default; ours.
            "features_extractor_class": self.features_extractor_class is not FlattenExtractor,
        }
        # Refused at the first use and not here, because a saved model that names them must load.
        self._unusable_options = tuple(name for name, is_given in asked.items() if is_given)

    def load_state_dict(self, *arguments: Any, **options: Any) -> Any:
        self._unusable_options = ()
        return super().load_state_dict(*arguments, **options)

    def _build(self, lr_schedule: Any) -> None:
        played = getattr(self.observation_space, "played_with", None)
        if played is None:
            raise SolitaireError("CardPolicy needs the unchanged observations of a solitaire env")
        self.mlp_extractor = _ActorCritic(Simulator(**played))  # type: ignore[assignment]
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        options = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        if self.optimizer_class is torch.optim.Adam:
            options["fused"] = True  # One pass over the large tables, not several.
        self.optimizer = self.optimizer_class(self.parameters(), **options)

    def extract_features(self, obs: Any, features_extractor: Any = None) -> Any:
        for name in self._unusable_options:
            raise SolitaireError(f"CardPolicy has a network of its own, so it takes no {name}")
        return obs

    def get_distribution(self, obs: Any, action_masks: Array | None = None) -> Any:
        logits = self.mlp_extractor.forward_actor(self.extract_features(obs))
        distribution = self._get_action_dist_from_latent(logits)
        if action_masks is not None:
            distribution.apply_masking(action_masks)
        return distribution

    def predict_values(self, obs: Any) -> Tensor:
        return self.mlp_extractor.forward_critic(self.extract_features(obs))

    def actor_network(self) -> Network:
        """The weights that play, in the form that runs without torch."""
        actor: Any = self.mlp_extractor.actor
        table = actor.embeddings.weight
        network = aligned_network(*(part.detach().cpu().numpy() for part in (table, actor.head)))
        # Most rows stand for features that never occur. As zeros they take no room in a file.
        squared_gradients = self.optimizer.state.get(table, {}).get("exp_avg_sq")
        if squared_gradients is not None:
            network.embeddings[~squared_gradients.any(dim=1).cpu().numpy()] = 0
        return network
