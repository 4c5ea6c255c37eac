"""The Klondike solver: cheap searches that settle most deals, then the exhaustive one."""

from solitaire_agents.games.klondike.depth_first import DIRECT, FULL, RELAXED, DepthFirstSearch
from solitaire_agents.search.budget import Budget, Verdict
from solitaire_env.compiler import Array

_QUICK_POSITIONS = 2_000
_TURN1_POSITIONS = 100_000
_LEADS = 200
_POSITIONS_A_LEAD = 5_000


def find_steps(draw: int, state: Array, budget: Budget) -> tuple[Verdict, Array | None]:
    """Decide a state. For a view, `winnable` means only that an unknown card can be turned."""
    direct = DepthFirstSearch(DIRECT, draw, state)
    if direct.run(budget, _QUICK_POSITIONS) == "winnable":
        return "winnable", direct.steps()

    # Turn 1 can draw every card that Turn 3 can, and its order of drawing does not matter.
    turn1 = DepthFirstSearch(RELAXED, 1, state) if draw > 1 else None
    if turn1 and turn1.run(budget, _TURN1_POSITIONS) == "unwinnable":
        return "unwinnable", None

    relaxed = DepthFirstSearch(RELAXED, draw, state, screen=turn1)
    for _ in range(_LEADS):
        verdict = relaxed.run(budget)
        if verdict != "winnable":
            return verdict, None
        for search in DepthFirstSearch(FULL, draw, state, guide=relaxed.steps()), direct:
            if search.run(budget, _POSITIONS_A_LEAD) == "winnable":
                return "winnable", search.steps()
    del direct, turn1, relaxed, search  # The last search may need all of the memory.

    full = DepthFirstSearch(FULL, draw, state)
    verdict = full.run(budget)
    return verdict, full.steps() if verdict == "winnable" else None
