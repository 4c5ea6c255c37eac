"""`load_value` gives the chances that the `value` player acts on."""

import numpy as np
import pytest
from players import TUNING, dealt, played_out, reshuffled

from solitaire_agents import PolicyError, load_agent, load_value, solve
from solitaire_agents.loading import policy_path
from solitaire_env import Game, Simulator, SolitaireError

NAME = "klondike-turn3"


def test_the_chances_tell_won_deals_from_lost_ones():
    games = [dealt(NAME, TUNING + number) for number in range(60)]
    chances = load_value(NAME)([game.view() for game in games])
    agent = load_agent(NAME, "value")
    won = np.array([played_out(agent, game).won for game in games])
    assert chances[won].mean() > chances[~won].mean() + 0.04
    assert abs(chances.mean() - won.mean()) < 0.15
    assert load_value(NAME)([game.view() for game in games]).tolist() == won.tolist()


@pytest.mark.parametrize("start", [dealt, Game.deal])
def test_no_unseen_card_is_read(start):
    game = start(NAME, TUNING)
    states = [game.view(), game.state(), reshuffled(game, 1).state()]
    chances = load_value(NAME, policy_path(NAME, "value"), positions=50)(states)
    assert 0 < chances[0] == chances[1] == chances[2] < 1


def test_with_nothing_hidden_it_says_whether_a_win_is_found():
    games = [Game.deal("nationale", TUNING + number) for number in range(12)]
    chances = load_value("nationale")([game.view() for game in games])
    assert chances.tolist() == [solve(game).verdict == "winnable" for game in games]
    assert 0 in chances


def test_bad_input_is_named():
    value, views = load_value(NAME), Simulator(NAME).deal([1, 2])
    assert value(views[:0]).shape == (0,)
    with pytest.raises(SolitaireError, match="this batch is int8 of shape"):
        value(views[0])
    views[1, 0] = views[1, 1]
    with pytest.raises(SolitaireError, match="state 1 is not a possible position"):
        value(views)
    with pytest.raises(SolitaireError, match="positions is from 1"):
        load_value(NAME, positions=0)
    with pytest.raises(PolicyError, match="another game"):
        load_value(NAME, policy_path("nationale", "value"))
