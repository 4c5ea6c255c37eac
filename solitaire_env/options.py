"""The options that the single and the batched environment share."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from operator import length_hint
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces

from solitaire_env.catalogue import Catalogue, matches
from solitaire_env.deals import check_deal_number
from solitaire_env.errors import SolitaireError, quoted, unknown
from solitaire_env.jit import Array
from solitaire_env.simulator import Simulator
from solitaire_env.stepping import REWARD_PER_POINT

STEP_LIMIT = 1000
MAX_POOL = 100_000_000
RENDER_MODES = ["ansi", "human", "rgb_array"]
_SHAPING = {"progress": REWARD_PER_POINT, "sparse": 0.0}
_PASSES_BEFORE_WARNING = 20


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


class DealPool:
    """The deal numbers that an environment draws from. An empty pool means any training deal."""

    def __init__(self, game: str, options: Options) -> None:
        self.numbers = _pool_numbers(game, options)
        self._games_until_warning = _PASSES_BEFORE_WARNING * len(self.numbers)

    def count_games(self, count: int) -> None:
        """Warn, once, when so many games were drawn that an agent could memorise the deals."""
        if 0 < self._games_until_warning <= count:
            warnings.warn(
                f"the pool of {len(self.numbers):,} deals has been gone through "
                f"{_PASSES_BEFORE_WARNING} times, so an agent may be memorising it; "
                "`solitaire catalogue` builds a larger one",
                stacklevel=3,
            )
        self._games_until_warning -= count


def checked_generator(value: object) -> np.random.Generator:
    if not isinstance(value, np.random.Generator):
        raise SolitaireError(f"np_random is a numpy.random.Generator, not {quoted(value)}")
    return value


def _checked_deals(deals: object) -> Array:
    if isinstance(deals, str | bytes) or not isinstance(deals, Iterable):
        raise SolitaireError(f"deals is a list of deal numbers, not {quoted(deals)}")
    if length_hint(deals) > MAX_POOL:
        raise SolitaireError(f"deals lists more than the limit of {MAX_POOL:,} numbers")
    return np.fromiter(map(check_deal_number, deals), np.int64)


def _pool_numbers(game: str, options: Options) -> Array:
    graded = options.winnable or options.difficulty is not None
    if options.deals is None:
        if not graded:
            return np.empty(0, np.int64)
        numbers = Catalogue.load(game, options.catalogue).winnable("training", options.difficulty)
    else:
        numbers = np.array(options.deals, np.int64)
        if graded:
            grades = Catalogue.load(game, options.catalogue).grades_of(numbers)
            numbers = numbers[matches(grades, options.difficulty)]
    if not len(numbers):
        raise SolitaireError("no deal fits the options `deals`, `winnable` and `difficulty`")
    return numbers


def spaces_of(simulator: Simulator) -> tuple[spaces.Box, "spaces.Discrete[Any]"]:
    """One environment's observation space and action space."""
    high = np.full(simulator.observation_size, simulator.variant.largest_count, np.uint8)
    high[-simulator.action_count :] = 1
    box = spaces.Box(np.zeros_like(high), high, dtype=np.uint8)
    # A policy is handed only the spaces, and Turn 1's and Turn 3's would otherwise be alike.
    played_with = {name: getattr(simulator, name) for name in ("game", "moves", "thoughtful")}
    vars(box)["played_with"] = played_with
    return box, spaces.Discrete(simulator.action_count)
