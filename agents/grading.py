"""Grading a deal for the catalogue. No clock is involved, so every machine agrees."""

import numpy as np

from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.search.budget import UNWINNABLE, WINNABLE, new_budget
from solitaire_agents.search.solving import find_steps
from solitaire_agents.search.space import spell_out
from solitaire_env import Game
from solitaire_env.catalogue import Grade
from solitaire_env.core.moves import MAX_MOVES, decode_all

POSITION_BUDGET = 1_000_000


def grade_deal(game: str, number: int, positions: int = POSITION_BUDGET) -> Grade:
    deal, budget = Game.deal(game, number), new_budget(positions)
    toolkit, state = TOOLKITS[deal.name], deal.state()
    solver, moves = toolkit.new_solver(budget), np.empty(MAX_MOVES, np.int32)
    verdict, length = find_steps(solver.search, state, budget, solver.steps)
    if verdict != WINNABLE:
        return Grade.UNWINNABLE if verdict == UNWINNABLE else Grade.UNDECIDED
    grade = toolkit.difficulty(state, budget.searched)
    deal.play_all(decode_all(moves[: spell_out(solver.space, state, solver.steps[:length], moves)]))
    if not deal.won:
        raise AssertionError(f"the solver's line does not win deal {number} of {game}")
    return grade
