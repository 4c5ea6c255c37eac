"""Networks that rate only the legal actions, and the distribution that follows from that.

A position has a handful of legal actions among hundreds. SB3's own distribution works on them all.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from solitaire_env import Simulator, SolitaireError

ILLEGAL_RATING = -1e8


class Ratings(NamedTuple):
    """Every legal action of a batch, in the order of its games."""

    games: Tensor
    actions: Tensor
    ratings: Tensor

    def dense(self, game_count: int, action_count: int) -> Tensor:
        table = self.ratings.new_full((game_count, action_count), ILLEGAL_RATING)
        return table.index_put_((self.games, self.actions), self.ratings)

    def within(self, masks: Any, action_count: int) -> "Ratings":
        """A caller's masks may rule out more than the observation's own."""
        if masks is None:
            return self
        masks = torch.as_tensor(masks, device=self.games.device).reshape(-1, action_count)
        allowed = masks[self.games, self.actions] != 0
        return self._replace(ratings=self.ratings.where(allowed, ILLEGAL_RATING))


class Inputs(NamedTuple):
    """What a network reads from a batch of observations, before any of its weights come in."""

    game_count: int
    games: Tensor
    actions: Tensor
    tensors: tuple[Tensor, ...]
    """The network's own. Each runs through the games, or their actions, along its first axis."""


def joined(batches: Sequence[Inputs]) -> Inputs:
    *firsts, game_count = accumulate((batch.game_count for batch in batches), initial=0)
    return Inputs(
        game_count,
        torch.cat([batch.games + first for batch, first in zip(batches, firsts, strict=True)]),
        torch.cat([batch.actions for batch in batches]),
        tuple(map(torch.cat, zip(*(batch.tensors for batch in batches), strict=True))),
    )


class RatingNetwork(nn.Module, ABC):
    """From a batch of observations to the ratings of their actions, and a value for each."""

    def __init__(self, simulator: Simulator) -> None:
        super().__init__()
        self.simulator = simulator

    @abstractmethod
    def read(self, observations: Tensor) -> Inputs: ...

    @abstractmethod
    def rate(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """A rating for each legal action, and a value for each game."""

    def forward(self, observations: Tensor | Inputs) -> tuple[Ratings, Tensor]:
        inputs = observations if isinstance(observations, Inputs) else self.read(observations)
        ratings, values = self.rate(inputs)
        return Ratings(inputs.games, inputs.actions, ratings), values

    def legal_actions(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """The game and the action of each, from the mask that ends an observation."""
        games, actions = observations[:, -self.simulator.action_count :].nonzero().T
        return games, actions


def as_bytes(observations: Tensor) -> Tensor:
    whole = observations.to(torch.uint8)
    if whole is not observations and not torch.equal(whole.to(observations.dtype), observations):
        raise SolitaireError(
            "this network reads unchanged observations, so a VecNormalize needs norm_obs=False"
        )
    return whole


def simulator_of(observation_space: Any, reader: str) -> Simulator:
    played_with = getattr(observation_space, "played_with", None)
    if played_with is None:
        raise SolitaireError(f"{reader} needs the unchanged observations of a solitaire env")
    return Simulator(**played_with)


class LegalDistribution:
    """A softmax over each game's ratings, in a table as wide as the most that any game has."""

    def __init__(self, legal: Ratings, game_count: int) -> None:
        counts = torch.bincount(legal.games, minlength=game_count)
        firsts = counts.cumsum(0) - counts
        columns = torch.arange(len(legal.games), device=counts.device) - firsts[legal.games]
        shape, places = (game_count, max(int(counts.max()), 1)), (legal.games, columns)
        self._actions = legal.actions.new_full(shape, -1).index_put_(places, legal.actions)
        logits = legal.ratings.new_full(shape, ILLEGAL_RATING).index_put_(places, legal.ratings)
        self._log_probs = logits.log_softmax(dim=1)
        self._probs = logits.softmax(dim=1)

    def choose(self, deterministic: bool) -> tuple[Tensor, Tensor]:
        """An action for each game, and its log probability."""
        scores = self._probs
        if not deterministic:
            # The CPU's generator serves every device, so a checkpoint needs no other.
            drawn = torch.rand(len(scores), 1, device="cpu").to(scores.device)
            edges = scores.cumsum(dim=1)
            scores = (edges > drawn * edges[:, -1:]).float()
        columns = scores.argmax(dim=1, keepdim=True)
        return self._actions.gather(1, columns)[:, 0], self._log_probs.gather(1, columns)[:, 0]

    def log_prob(self, actions: Tensor) -> Tensor:
        is_taken = self._actions == actions.reshape(-1, 1)
        return (self._log_probs * is_taken).sum(dim=1).where(is_taken.any(dim=1), ILLEGAL_RATING)

    def entropy(self) -> Tensor:
        return -(self._probs * self._log_probs).sum(dim=1)
