"""Correcting a player's chances, which lean low because it plays better than it did in training.

A calibration is ten shifts: for each tenth of the scale, the points by which the win rate exceeded
the raw chance. `solitaire evaluate --split tuning --json` measures them while they are zero. A
tenth with under 200 games takes its neighbour's. A calibration is stored with its weights.
"""

import numpy as np

from solitaire_env.compiler import Array, kernel

TENTHS = 10
UNCALIBRATED = np.zeros(TENTHS)


@kernel
def calibrated(shifts: Array, chance: float) -> float:
    """Shifts hold at 5%, 15% and so on, with straight lines between and none at 0% and 100%."""
    place = TENTHS * chance - 0.5
    if place < 0:
        shift = shifts[0] * (1 + 2 * place)
    elif place >= TENTHS - 1:
        shift = shifts[TENTHS - 1] * (1 - 2 * (place - (TENTHS - 1)))
    else:
        below = int(place)
        shift = shifts[below] + (place - below) * (shifts[below + 1] - shifts[below])
    return float(chance + shift / 100)
