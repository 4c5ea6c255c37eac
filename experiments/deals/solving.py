"""Solving many deals, and the share of them that can be won."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from solitaire_agents import solve
from solitaire_env import Game
from solitaire_experiments.deals.selection import Deal, Deals
from solitaire_experiments.intervals import wilson
from solitaire_experiments.runtime.workers import spread

_LARGEST_BATCH = 10
_BATCHES_AHEAD = 500
"""One deal can take as long as thousands of others, which must not wait for it."""


@dataclass(frozen=True)
class Solver:
    """The solver under fixed limits, which hold for each deal."""

    seconds: float | None
    positions: int | None
    memory: int

    def verdict(self, game: Game) -> dict[str, Any]:
        """The verdict as JSON. With its `position`, `moves` and `won` it is a record too."""
        solution = solve(game, seconds=self.seconds, positions=self.positions, memory=self.memory)
        return {
            "verdict": solution.verdict,
            "seconds": round(solution.seconds, 6),
            "searched": solution.searched,
            "position": game.to_text(one_line=True),
            "moves": [str(move) for move in solution.moves],
            "won": solution.verdict == "winnable",
        }

    def __call__(self, deals: list[Deal]) -> list[dict[str, Any]]:
        return [{"number": deal.number} | self.verdict(deal.start()) for deal in deals]


def solve_deals(
    solver: Solver, deals: Deals, workers: int | None = None, ray: str | None = None
) -> Generator[dict[str, Any], None, None]:
    """A verdict for each deal, in order."""
    batches = deals.batches(min(_LARGEST_BATCH, 1 + deals.count // 100))
    with closing(spread(solver, batches, workers=workers, ray=ray, ahead=_BATCHES_AHEAD)) as solved:
        for verdicts in solved:
            yield from verdicts


def winnable_share(verdicts: Counter[str]) -> dict[str, Any]:
    """Each interval counts the undecided deals as lost at its low end, and as won at its high."""
    deals, won, undecided = verdicts.total(), verdicts["winnable"], verdicts["unknown"]

    def interval(confidence: float) -> list[float]:
        return [wilson(won, deals, confidence)[0], wilson(won + undecided, deals, confidence)[1]]

    return {
        "deals": deals,
        "winnable": won,
        "unwinnable": verdicts["unwinnable"],
        "undecided": undecided,
        "winnable_share": won / deals,
        "interval": interval(0.95),
        "interval_99": interval(0.99),
    }
