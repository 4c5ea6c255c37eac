"""What every game must do. Each test here runs on all registered games and on the toy game."""

import plain_rules
import pytest
import toy_game
from toy_game import oracle as toy_oracle

from solitaire_env import GAMES

# A game's rules in plain Python: `legal_moves`, `play` and `is_won`.
ORACLES = {
    "klondike-turn1": plain_rules,
    "klondike-turn3": plain_rules,
    "nationale": plain_rules,
    toy_game.NAME: toy_oracle,
}


@pytest.fixture(scope="module", params=[*GAMES, toy_game.NAME])
def name(request):
    with toy_game.registered():
        yield request.param


@pytest.fixture(scope="module")
def oracle(name):
    return ORACLES[name]
