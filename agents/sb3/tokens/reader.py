"""What the token network must be told of a game: each card's token, and its relatives.

A token is a small number that stands for a card's situation, as one stands for a word in a text.
Readers keep the games of a batch on the last axis, along which torch works on bytes fastest.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from solitaire_env import Simulator


class Reading(NamedTuple):
    kinds: Tensor
    """For each legal action, which kind of move it is."""
    relatives: Tensor
    """The tokens that each legal action is rated from: actions x `len(roles)`."""
    table: Tensor
    """The tokens that a game's context is made from: tokens x games."""
    table_roles: Tensor
    """The role of each of those, in a shape that broadcasts to theirs."""


class TokenReader(nn.Module, ABC):
    """It has no weights. It is a module so that its constants follow the network to a device."""

    games: ClassVar[tuple[str, ...]]
    vocabulary: ClassVar[int]
    """How many different tokens there are."""
    kind_count: ClassVar[int]
    roles: ClassVar[tuple[str, ...]]
    """What each of an action's relatives is to it. Those of one name share their embeddings."""
    table_role_count: ClassVar[int]

    def __init__(self, simulator: Simulator) -> None:
        super().__init__()
        self.simulator = simulator

    @abstractmethod
    def forward(self, observations: Tensor, games: Tensor, actions: Tensor) -> Reading:
        """Read observations, which are bytes, and the legal actions that are listed."""

    def keep(self, **constants: Tensor) -> None:
        for name, constant in constants.items():
            self.register_buffer(name, constant, persistent=False)

    def parts(self, observations: Tensor) -> dict[str, Tensor]:
        """The observation's named tensors, each with the games as its last axis."""
        by_field = observations[:, : -self.simulator.action_count].T.contiguous()
        shapes = self.simulator.variant.observation_shapes()
        pieces = torch.split(by_field, [torch.Size(shape).numel() for shape in shapes.values()])
        return {
            name: torch.unflatten(piece, 0, shape)
            for (name, shape), piece in zip(shapes.items(), pieces, strict=True)
        }


def pick(by_game: Tensor, rows: Tensor, games: Tensor) -> Tensor:
    """`by_game[rows, games]`, for a line of `rows` an action."""
    places = rows * by_game.shape[1] + games[:, None]
    return by_game.flatten().index_select(0, places.flatten()).view(places.shape)


def is_zero(counts: Tensor) -> Tensor:
    """As bytes, which torch works on several times faster than it compares."""
    return 1 - counts.clamp(max=1)
