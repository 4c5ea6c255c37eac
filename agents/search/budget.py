"""A search's limits, and its answer."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, NamedTuple

from solitaire_env import Move

Verdict = Literal["winnable", "unwinnable", "unknown"]

# A kernel cannot be interrupted, so it returns this often for Python to see the clock and Ctrl-C.
_MOST_POSITIONS_A_CALL = 50_000
_FEWEST_POSITIONS_A_CALL = 4_000


class Finding(NamedTuple):
    verdict: Verdict
    moves: tuple[Move, ...] = ()


class CutShort(Exception):
    """A `Cutoff` ended the work. As an exception, it leaves no half answer to be remembered."""


class OutOfTime(CutShort):
    """The deadline has passed, but a quick answer is still wanted."""


@dataclass
class Cutoff:
    """When a caller stops waiting. It reaches every search in a block, through any agent."""

    deadline: float = math.inf
    """On the clock of `time.monotonic`."""
    is_cancelled: bool = False
    """Any thread may set this."""

    @contextmanager
    def applied(self) -> Iterator[None]:
        token = _cutoff.set(self)
        try:
            yield
        finally:
            _cutoff.reset(token)


_cutoff: ContextVar[Cutoff | None] = ContextVar("cutoff", default=None)


def check_cutoff() -> None:
    """Raise `CutShort` if the caller has stopped waiting."""
    if cutoff := _cutoff.get():
        if cutoff.is_cancelled:
            raise CutShort
        if time.monotonic() > cutoff.deadline:
            raise OutOfTime


@dataclass
class Budget:
    """One search's own limits. Unlike a `Cutoff`, they leave it to answer with what it has."""

    positions: float = math.inf
    deadline: float = math.inf
    """On the clock of `time.monotonic`."""
    memory: int = 2**30
    searched: int = 0

    def next_call(self, most: float = math.inf) -> int:
        """How many positions the next kernel call may search: 0 once the budget is spent."""
        check_cutoff()
        if time.monotonic() > self.deadline:
            return 0
        # Calls start short, so that an easy deal needs only small tables.
        usual = min(max(self.searched, _FEWEST_POSITIONS_A_CALL), _MOST_POSITIONS_A_CALL)
        return int(max(0, min(usual, most, self.positions - self.searched)))
