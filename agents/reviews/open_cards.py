"""Reviewing a game with nothing hidden, by the solver.

A position can be won or it cannot, and a lost game stays lost. So one move at most is a mistake,
and bisection finds it.
"""

from bisect import bisect_left

from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.reviews.history import history_of
from solitaire_agents.reviews.report import Review, ReviewedMove
from solitaire_agents.search.budget import Finding, new_budget
from solitaire_env import Game, Move

_POSITIONS_A_PROBE = 15_000
_POSITIONS_FOR_PROOF = 400_000


def review_by_solver(game: Game) -> Review:
    lost_from, plan, proved = (len(game.moves) + 1, (), True) if game.won else _find_loss(game)
    moves = []
    for number, move in enumerate(game.moves, start=1):
        chances, loses = (
            (float(number <= lost_from), float(number < lost_from)),
            number == lost_from,
        )
        moves.append(ReviewedMove(move, *chances, float(loses), plan if loses else ()))
    losing_move = lost_from if 0 < lost_from <= len(moves) else None
    return Review(game.name, game.won, float(lost_from > 0), tuple(moves), losing_move, proved)


def _find_loss(game: Game) -> tuple[int, tuple[Move, ...], bool]:
    """The first position with no win found, a win from the one before, and whether it is proved."""
    toolkit, states = TOOLKITS[game.name], history_of(game).views
    found: dict[int, Finding] = {}
    left = _POSITIONS_FOR_PROOF

    def has_no_win(index: int, positions: int = _POSITIONS_A_PROBE) -> bool:
        nonlocal left
        budget = new_budget(positions)
        found[index] = toolkit.find(states[index], budget)
        left -= budget.searched
        return found[index].verdict != "winnable"

    first = 0
    while (first := bisect_left(range(len(states)), True, first, key=has_no_win)) < len(states):
        # A quick probe can miss a win, so the position that it doubts gets all the search left.
        if found[first].verdict == "unwinnable" or left <= 0 or has_no_win(first, left):
            break
        first += 1
    plan = found[first - 1].moves if first else ()
    return first, plan, first == len(states) or found[first].verdict == "unwinnable"
