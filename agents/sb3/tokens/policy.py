"""The token network as a MaskablePPO policy."""

from solitaire_agents.sb3.rating_policy import RatingPolicy
from solitaire_agents.sb3.tokens.network import TokenNetwork


class TokenPolicy(RatingPolicy):
    """Use it as `MaskablePPO(TokenPolicy, env)`. It reads the flat observation and nothing else."""

    network_class = TokenNetwork
