"""A game's id in Gymnasium's registry."""

import gymnasium

from solitaire_env.envs.options import STEP_LIMIT
from solitaire_env.games.variant import Variant


def register_environment(variant: Variant) -> None:
    gymnasium.register(
        variant.env_id,
        entry_point="solitaire_env:SolitaireEnv",
        vector_entry_point="solitaire_env:SolitaireVectorEnv",
        kwargs={"game": variant.name},
        max_episode_steps=STEP_LIMIT,
        # The environment enforces the order itself, and the tests run the full checker.
        order_enforce=False,
        disable_env_checker=True,
    )
