"""Ways to play games out, for the tests of agents and hints."""

import random
import re

from solitaire_agents import hint
from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.models.policy_file import read_policy
from solitaire_agents.search.budget import new_budget
from solitaire_agents.search.solving import find
from solitaire_env import Game, Simulator

TUNING = 1_000_000


def dealt(name, number):
    """A deal after the free first look at the stock."""
    game = Game.deal(name, number)
    game.look_at_stock()
    return game


def played_out(agent, game):
    for _ in range(1000):
        plan = () if game.won else agent.plan(game.view())
        if not plan:
            return game
        game.play_all(plan)
    raise AssertionError("the agent never stopped")


def played_badly(name, number, moves):
    game, chooser = Game.deal(name, number), random.Random(number)
    for _ in range(moves):
        if game.legal_moves():
            game.play(chooser.choice(game.legal_moves()))
    return game


def follow_hints(game, policy=None):
    """Play hints one move at a time, and return the last, which has no move."""
    for _ in range(3000):
        advice = hint(game, policy)
        if advice.move is None:
            return advice
        game.play(advice.move)
    raise AssertionError("the hints never ended")


def reshuffled(game, seed):
    """The same view, over other unseen cards."""
    return Game.from_state(game.name, Simulator(game.name).sample(game.view(), 1, seed)[0])


def stored_policy(name, path):
    return read_policy(path, Simulator(name), TOOLKITS[name].features)


def best_first_wins(name, evaluator, states, positions):
    budgets = [new_budget(positions) for _ in states]
    return sum(
        find(TOOLKITS[name].new_solver(budget, evaluator), state, budget).verdict == "winnable"
        for state, budget in zip(states, budgets, strict=True)
    )


def bare(game, stock=True):
    """The position alone, as an app sends it: with the stock's cards, or `??` for them."""
    position = game.to_text(view=True)
    if not stock:
        position = re.sub(r"(?m)^stock:.*", lambda line: re.sub(r" \S\S", " ??", line[0]), position)
    return Game.from_text(position)


def press_hint(game, shown=bare, remembers=True, policy=None):
    """Wire hints to a button: send what `shown` gives, play one move, and yield each hint."""
    memory = None
    for _ in range(3000):
        advice = hint(shown(game), policy, memory=memory)
        yield advice
        if advice.move is None:
            return
        game.play(advice.move)
        memory = advice.memory if remembers else None
    raise AssertionError("the hints never ended")
