"""Correcting a player's chances, which lean low because it plays better than it did in training."""

from typing import NamedTuple

import numpy as np

_ESTIMATES = np.array([0, *np.arange(0.05, 1, 0.1), 1])


class Calibration(NamedTuple):
    """It keeps the order of chances, and is applied once the move is chosen."""

    shifts: tuple[int, ...] = (0,) * 10
    """For each tenth of the scale, the points by which the win rate exceeded the raw chance.

    `solitaire evaluate --split tuning --json` measures them while they are zero. A tenth with
    under 200 games takes its neighbour's.
    """

    def corrected(self, chance: float | None) -> float | None:
        if chance is None:
            return None
        return chance + float(np.interp(chance, _ESTIMATES, (0, *self.shifts, 0))) / 100
