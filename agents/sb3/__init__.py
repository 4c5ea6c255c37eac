"""Stable-Baselines3 support, which needs the `train` extra."""

from typing import TYPE_CHECKING, Any

from solitaire_agents.sb3.vec_env import SolitaireVecEnv

if TYPE_CHECKING:
    from solitaire_agents.sb3.card_policy import CardPolicy

__all__ = ["CardPolicy", "SolitaireVecEnv"]


def __getattr__(name: str) -> Any:
    """`CardPolicy` alone needs sb3-contrib, and a plain PPO or DQN plays without it."""
    if name != "CardPolicy":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from solitaire_agents.sb3.card_policy import CardPolicy

    return CardPolicy
