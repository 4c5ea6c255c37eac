"""Klondike and Nationale: rules, positions, deals and Gymnasium environments.

Importing this package registers the environment ids.
"""

import gymnasium

from solitaire_env.catalogue import Catalogue
from solitaire_env.env import SolitaireEnv
from solitaire_env.errors import IllegalMoveError, PositionError, SolitaireError
from solitaire_env.game import Game
from solitaire_env.moves import Move
from solitaire_env.options import STEP_LIMIT
from solitaire_env.registry import GAMES, VARIANTS
from solitaire_env.simulator import Simulator
from solitaire_env.vector import SolitaireVectorEnv
from solitaire_env.wrappers import DictObservation, VectorDictObservation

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
