"""The token network: each legal action is rated from the tokens of its card and its relatives."""

import torch
from torch import Tensor, nn

from solitaire_agents.sb3.embedding_sums import sum_rows
from solitaire_agents.sb3.ratings import Inputs, RatingNetwork, as_bytes
from solitaire_agents.sb3.tokens.registry import reader_for
from solitaire_env import Simulator

_WIDTH = 64
_CONTEXT_WIDTH = 32


class TokenNetwork(RatingNetwork):
    """A token has an embedding for each role and kind of move, and an action adds up its own.

    That is a linear layer over the joined one-hot tokens, at a small part of the cost.
    """

    role_starts: Tensor

    def __init__(self, simulator: Simulator) -> None:
        super().__init__(simulator)
        self.reader = reader = reader_for(simulator)
        names = list(dict.fromkeys(reader.roles))
        starts = torch.tensor([names.index(role) * reader.vocabulary for role in reader.roles])
        self.register_buffer("role_starts", starts.int(), persistent=False)
        self._rows_a_kind = len(names) * reader.vocabulary
        self.relatives = _embeddings(reader.kind_count * self._rows_a_kind, _WIDTH)
        self.table = _embeddings(reader.table_role_count * reader.vocabulary, _CONTEXT_WIDTH)
        self.context = nn.Linear(_CONTEXT_WIDTH, _WIDTH, bias=False)
        nn.init.zeros_(self.context.weight)
        self.actor = nn.Parameter(0.1 * (-1.0) ** torch.arange(_WIDTH))
        self.critic = nn.Parameter(0.02 * (-1.0) ** torch.arange(_CONTEXT_WIDTH))

    def read(self, observations: Tensor) -> Inputs:
        observations = as_bytes(observations)
        games, actions = self.legal_actions(observations)
        reading = self.reader(observations, games, actions)
        table_rows = reading.table.int() + reading.table_roles * self.reader.vocabulary
        rows = reading.relatives.int() + self.role_starts
        rows += reading.kinds.int()[:, None] * self._rows_a_kind
        return Inputs(len(observations), games, actions, (rows, table_rows.T.contiguous()))

    def rate(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        rows, table_rows = inputs.tensors
        context = sum_rows(self.table, table_rows).relu_()
        # The context is the critic's: the actor's far larger gradients would drown its own.
        hidden = self.context(context.detach()).index_select(0, inputs.games)
        hidden += sum_rows(self.relatives, rows)
        # A matrix product would round by a row's place in the batch, and so break ties by it.
        return (hidden.relu_() * self.actor).sum(dim=1), context @ self.critic


def _embeddings(rows: int, width: int) -> nn.Parameter:
    return nn.Parameter(torch.normal(0.002, 0.02, (rows, width)))
