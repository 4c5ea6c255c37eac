import numpy as np
import pytest

from solitaire_agents import PolicyError, StatefulPolicy
from solitaire_env import Game, Simulator
from solitaire_experiments.evaluation import AgentError, evaluate, play_games

TURN3 = "klondike-turn3"


class Counter(StatefulPolicy):
    """Picks among the legal actions by the sum of all that it has seen in the game."""

    def act(self, observations, masks, steps, memories):
        assert [memory is None for memory in memories] == list(steps == 0)
        sums = [
            (memory or 0) + int(seen.sum())
            for memory, seen in zip(memories, observations, strict=True)
        ]
        legal = map(np.flatnonzero, masks)
        return np.array(
            [own[total % len(own)] for own, total in zip(legal, sums, strict=True)]
        ), sums


def test_memories_follow_their_games_as_others_end():
    simulator = Simulator(TURN3)
    policy, games = Counter(simulator), [Game.deal(TURN3, deal) for deal in range(12)]
    together = [played.actions for played in play_games(policy, simulator, games)]
    assert len(set(map(len, together))) > 3
    assert together == [next(play_games(policy, simulator, [game])).actions for game in games]


def test_choose_serves_the_first_step_alone():
    simulator = Simulator(TURN3)
    states, policy = simulator.deal([0]), Counter(simulator)
    seen, masks = simulator.observe(states), simulator.masks(states)
    assert masks[0, policy.choose(seen, masks, np.array([0]))[0]]
    with pytest.raises(PolicyError, match="call `act`"):
        policy.choose(seen, masks, np.array([1]))


def test_missing_memories_are_an_error():
    class Forgetful(StatefulPolicy):
        def act(self, observations, masks, steps, memories):
            return masks.argmax(axis=1), []

    with pytest.raises(AgentError, match="0 memories where 1 were due"):
        evaluate(TURN3, Forgetful, 3)
