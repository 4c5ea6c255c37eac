"""Pocket: a tiny game that only tests play, to show that a new game needs no edit to shared code.

It has what the first games lack: a cell, a stock without a waste, duplicate cards, a counter and
a score. Inside `with registered():` it goes by `NAME`, like any other game.
"""

from contextlib import contextmanager
from unittest.mock import patch

import gymnasium

from solitaire_env.envs.registration import register_environment
from solitaire_env.games.registry import VARIANTS
from toy_game.variant import PocketVariant

NAME = "pocket"
VARIANT = PocketVariant(NAME, "Pocket", "solitaire/Pocket-v0", parks=2)


@contextmanager
def registered():
    with patch.dict(VARIANTS, {NAME: VARIANT}), patch.dict(gymnasium.registry):
        register_environment(VARIANT)
        yield VARIANT
