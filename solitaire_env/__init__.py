"""Solitaire games: rules, positions, deals and Gymnasium environments.

Importing this package registers the environment ids.
"""

from solitaire_env import old_names
from solitaire_env.catalogue import Catalogue
from solitaire_env.core.moves import Move
from solitaire_env.envs.registration import register_environment
from solitaire_env.envs.single import SolitaireEnv
from solitaire_env.envs.text_interface import TextInterface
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
    "TextInterface",
    "VectorDictObservation",
]

old_names.install()
for _variant in VARIANTS.values():
    register_environment(_variant)
