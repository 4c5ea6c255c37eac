"""Stable-Baselines3 support, which needs the `train` extra."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solitaire_agents.sb3.vec_env import SolitaireVecEnv

if TYPE_CHECKING:
    from solitaire_agents.sb3.card_policy import CardPolicy
    from solitaire_agents.sb3.fine_tuning import load_model
    from solitaire_agents.sb3.tokens.policy import TokenPolicy

__all__ = ["CardPolicy", "SolitaireVecEnv", "TokenPolicy", "load_model"]

_MODULES = {
    "CardPolicy": "card_policy",
    "TokenPolicy": "tokens.policy",
    "load_model": "fine_tuning",
}


def __getattr__(name: str) -> Any:
    """These names alone need sb3-contrib, and a plain PPO or DQN plays without it."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
