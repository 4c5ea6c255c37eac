"""Klondike and Nationale: rules, positions, deals and Gymnasium environments.

Importing this package registers the environment ids.
"""

import gymnasium

from solitaire_env import old_names
from solitaire_env.catalogue import Catalogue
from solitaire_env.core.moves import Move
from solitaire_env.envs.options import STEP_LIMIT
from solitaire_env.envs.single import SolitaireEnv
from solitaire_env.envs.vector import SolitaireVectorEnv
from solitaire_env.envs.wrappers import DictObservation, VectorDictObservation
from solitaire_env.errors import IllegalMoveError, PositionError, SolitaireError
from solitaire_env.game import Game
from solitaire_env.games.registry import GAMES, VARIANTS
from solitaire_env.simulator import Simulator

__all__ = [
    "GAMES",
    "Catalogue",
    "DictObservation",
    "Game",
    "IllegalMoveError",
    "Move",
    "PositionError",
    "Simulator",
    "SolitaireEnv",
    "SolitaireError",
    "SolitaireVectorEnv",
    "VectorDictObservation",
]

old_names.install()
for _variant in VARIANTS.values():
    gymnasium.register(
        _variant.env_id,
        entry_point="solitaire_env:SolitaireEnv",
        vector_entry_point="solitaire_env:SolitaireVectorEnv",
        kwargs={"game": _variant.name},
        max_episode_steps=STEP_LIMIT,
        # The environment enforces the order itself, and the tests run the full checker.
        order_enforce=False,
        disable_env_checker=True,
    )
