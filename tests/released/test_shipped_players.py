"""The shipped players play as they did. New weights or a better search may change these pins."""

import pytest
from released.pins import AGENTS, GAMES

from solitaire_agents import load_agent
from solitaire_env import Game

# The players decide these Nationale deals quickly. On others `search` can take many seconds.
DEALS = {"klondike-turn1": (0, 1), "klondike-turn3": (0, 42), "nationale": (0, 1, 2)}
MOST_PLANS = 120


@pytest.mark.parametrize("name", AGENTS)
@pytest.mark.parametrize("game", GAMES)
def test_whole_games(game, name, pin):
    agent, found = load_agent(game, name), {}
    for number in DEALS[game][: 1 if name == "random" else None]:
        played, answers = Game.deal(game, number), []
        if number:  # Deal 0 goes through the opening, in which the stock is still unseen.
            played.look_at_stock()
        while not played.won and len(answers) < MOST_PLANS:
            lines = agent.lines(played.view())
            if not lines:
                break
            answers.append([(" ".join(moves), p and round(p, 5)) for moves, p in lines])
            played.play_all(lines[0].moves)
        found[number] = {"won": played.won, "lines": answers}
    pin.same(found)
