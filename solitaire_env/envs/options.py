"""The options that the single and the batched environment share."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from operator import length_hint
from pathlib import Path
from typing import Any

import numpy as np

from solitaire_env.compiler import Array
from solitaire_env.core.deals import check_deal_number
from solitaire_env.core.stepping import REWARD_PER_POINT
from solitaire_env.errors import SolitaireError, quoted, unknown

STEP_LIMIT = 1000
MAX_POOL = 100_000_000
RENDER_MODES = ["ansi", "human", "rgb_array"]
_SHAPING = {"progress": REWARD_PER_POINT, "sparse": 0.0}


@dataclass(frozen=True)
class Options:
    moves: str = "direct"
    thoughtful: bool = False
    reward: str = "progress"
    strict: bool = False
    winnable: bool = False
    difficulty: str | None = None
    deals: Iterable[int] | None = None
    catalogue: str | Path | None = None
    render_mode: str | None = None

    @classmethod
    def checked(cls, given: dict[str, Any]) -> "Options":
        names = [field.name for field in fields(cls)]
        for name in given.keys() - names:
            raise SolitaireError(unknown("option", name, names))
        options = cls(**given)
        if options.reward not in tuple(_SHAPING):
            raise SolitaireError(unknown("reward", options.reward, _SHAPING))
        if options.render_mode not in (None, *RENDER_MODES):
            raise SolitaireError(unknown("render mode", options.render_mode, RENDER_MODES))
        for name in "strict", "winnable":
            if not isinstance(flag := getattr(options, name), bool | np.bool_):
                raise SolitaireError(f"{name} is True or False, not {quoted(flag)}")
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
