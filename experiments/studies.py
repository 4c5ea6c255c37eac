"""Figures in docs/results.md that no command gives: `python -m solitaire_experiments.studies`."""

import numpy as np

from solitaire_agents import hint
from solitaire_agents.games.klondike.depth_first import DIRECT, DepthFirstSearch
from solitaire_agents.games.nationale.best_first import BestFirstSearch
from solitaire_agents.games.nationale.scores import Habits
from solitaire_agents.grading import POSITION_BUDGET
from solitaire_agents.loading import policy_path
from solitaire_agents.models.policy_file import read_policy
from solitaire_agents.search.budget import Budget
from solitaire_env import Catalogue, Game, Simulator
from solitaire_env.catalogue import DIFFICULTIES, Grade
from solitaire_experiments.evaluation import evaluate
from solitaire_experiments.intervals import paired_difference, wilson

DEALS = 2000


def _share(count: int, total: int) -> str:
    low, high = wilson(count, total)
    return f"{count / total:.1%} ({low:.1%} to {high:.1%}) of {total:,}"


def direct_share(draw: int) -> None:
    """How many winnable deals the environment's direct actions can win."""
    name = f"klondike-turn{draw}"
    verdicts = [
        DepthFirstSearch(DIRECT, draw, state).run(Budget(POSITION_BUDGET))
        for state in Simulator(name).deal(Catalogue.load(name).winnable("test")[:DEALS].tolist())
    ]
    won = _share(verdicts.count("winnable"), len(verdicts))
    print(f"{name}, direct actions win {won} winnable deals; {verdicts.count('unknown')} undecided")


def nationale_scores() -> None:
    """The learned value against the hand-made score, in one search of equal size."""
    simulator = Simulator("nationale")
    network = read_policy(policy_path("nationale", "value"), simulator).network
    grades = Catalogue.load("nationale").grades_of(np.arange(DEALS))
    for name, judge in ("hand-made", Habits()), ("learned", network):
        needed = np.full(DEALS, np.inf)
        for number, state in enumerate(simulator.deal(range(DEALS))):
            search = BestFirstSearch(judge, state, Budget(30_000))
            needed[number] = search.size if search.verdict == "winnable" else np.inf
        for positions in 3000, 5000, 10_000, 30_000:
            print(f"{name}, {positions:,} positions: {_share(sum(needed <= positions), DEALS)}")
        for level in DIFFICULTIES:
            own = needed[grades == Grade[level.upper()]]
            print(f"{name}, 3,000 positions, {level}: {_share(sum(own <= 3000), len(own))}")


def hints_against_agent(name: str, deals: int = DEALS) -> None:
    """Following hints from an unseen stock, against `value` after its free look."""
    by_agent = np.array(list(evaluate(name, "value", deals).outcomes), bool)
    by_hints = np.zeros(deals, bool)
    for number in range(deals):
        game = Game.deal(name, number)
        while plan := hint(game).plan:
            game.play_all(plan)
        by_hints[number] = game.won
    low, high = paired_difference(sum(by_hints & ~by_agent), sum(by_agent & ~by_hints), deals)
    print(f"{name}, hints win {_share(sum(by_hints), deals)}: {low:+.1%} to {high:+.1%} on value")


if __name__ == "__main__":
    nationale_scores()
    for cards_drawn in 1, 3:
        direct_share(cards_drawn)
        hints_against_agent(f"klondike-turn{cards_drawn}")
