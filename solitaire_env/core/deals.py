"""Deal numbers, and which of them serve for testing, tuning and training."""

import operator

from solitaire_env.errors import SolitaireError, quoted

DEAL_LIMIT = 2**53
"""Deal numbers stay below this, so that JSON readers in any language keep them exact."""

SPLITS = {
    "test": range(1_000_000),
    "tuning": range(1_000_000, 2_000_000),
    "training": range(2_000_000, DEAL_LIMIT),
}
FIRST_TRAINING_DEAL = SPLITS["training"].start


def check_deal_number(number: object) -> int:
    try:
        whole = operator.index(number)  # type: ignore[arg-type]
    except TypeError:
        whole = -1
    if isinstance(number, bool) or not 0 <= whole < DEAL_LIMIT:
        raise SolitaireError(
            f"a deal number is a whole number from 0 to {DEAL_LIMIT - 1}, not {quoted(number)}"
        )
    return whole
