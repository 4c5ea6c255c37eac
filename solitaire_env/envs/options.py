"""The options that the single and the batched environment share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import length_hint
from typing import Any, Literal, get_args

import numpy as np

from solitaire_env.compiler import Array
from solitaire_env.core.deals import check_deal_number
from solitaire_env.core.stepping import REWARD_PER_POINT
from solitaire_env.errors import SolitaireError, quoted
from solitaire_env.text.settings import checked

STEP_LIMIT = 1000
MAX_POOL = 100_000_000
RenderMode = Literal["ansi", "human", "rgb_array"]
RENDER_MODES = list(get_args(RenderMode))
_SHAPING = {"progress": REWARD_PER_POINT, "sparse": 0.0}


@dataclass(frozen=True)
class Options:
    moves: str = "direct"
    thoughtful: bool = False
    reward: Literal["progress", "sparse"] = "progress"
    strict: bool = False
    winnable: bool = False
    difficulty: str | None = None
    deals: Any = None
    """Any iterable of deal numbers, which `checked` turns into an array."""
    catalogue: str | None = None
    render_mode: RenderMode | None = None

    @classmethod
    def checked(cls, given: dict[str, Any]) -> "Options":
        options = checked(cls, given, "option")
        if options.deals is None:
            return options
        return replace(options, deals=_checked_deals(options.deals))

    @property
    def shaping(self) -> float:
        return _SHAPING[self.reward]


def _checked_deals(deals: object) -> Array:
    if isinstance(deals, str | bytes) or not isinstance(deals, Iterable):
        raise SolitaireError(f"deals is a list of deal numbers, not {quoted(deals)}")
    if length_hint(deals) > MAX_POOL:
        raise SolitaireError(f"deals lists more than the limit of {MAX_POOL:,} numbers")
    return np.fromiter(map(check_deal_number, deals), np.int64)


def checked_generator(value: object) -> np.random.Generator:
    if not isinstance(value, np.random.Generator):
        raise SolitaireError(f"np_random is a numpy.random.Generator, not {quoted(value)}")
    return value
