"""Grading a deal for the catalogue. No clock is involved, so every machine agrees."""

from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.search.budget import Budget
from solitaire_env import Game
from solitaire_env.catalogue import Grade

POSITION_BUDGET = 1_000_000


def grade_deal(game: str, number: int, positions: int = POSITION_BUDGET) -> Grade:
    deal, budget = Game.deal(game, number), Budget(positions)
    toolkit = TOOLKITS[deal.name]
    verdict, moves = toolkit.find(deal.state(), budget, shorten=False)
    if verdict != "winnable":
        return Grade.UNWINNABLE if verdict == "unwinnable" else Grade.UNDECIDED
    grade = toolkit.difficulty(deal.state(), budget.searched)
    deal.play_all(moves)
    if not deal.won:
        raise AssertionError(f"the solver's line does not win deal {number} of {game}")
    return grade
