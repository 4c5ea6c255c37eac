"""Hints end, in every game that has players."""

import pytest
from players import TUNING, follow_hints, played_badly

from solitaire_env import GAMES


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("policy", [None, "heuristic", "ppo"])
def test_following_hints_ends_after_poor_play(name, policy):
    for number, moves in (0, 0), (1, 37), (2, 250):
        game = played_badly(name, TUNING + number, moves)
        last = follow_hints(game, policy)
        assert last.reason.code == "won" if game.won else "Undo may help" in last.reason
