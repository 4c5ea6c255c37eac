"""Bounds on the work that a request can buy. Each is far above what real play needs."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from anyio import CapacityLimiter, move_on_after, to_thread
from fastapi import HTTPException, Request

from solitaire_agents.search.budget import Cutoff, CutShort

MAX_BODY_BYTES = 256 * 1024
MAX_TEXT_LENGTH = 100_000
MAX_MOVES = 5_000
HINT_SECONDS = 4.0
SOLVER_SECONDS = 5.0
GRACE_SECONDS = 1.0
"""How much longer a request that is out of time may wait for a thread to give its quick answer."""
SOLVER_MEMORY = 256 * 2**20
PROOF_POSITIONS = 20_000
"""The search for a proof that a game is lost, which follows every move."""
MAX_WAITING = 64

Result = TypeVar("Result")


class Lane:
    """Threads for one kind of slow work, so that it queues behind its like and holds no move up."""

    def __init__(self, work: str, threads: int, seconds: float) -> None:
        self._work, self._seconds = work, seconds
        self._limiter = CapacityLimiter(threads)
        self._places = threads + MAX_WAITING

    async def run(self, client: Request, task: Callable[[], Result]) -> Result:
        """Run `task` until its time is up or its client has gone.

        Waiting counts as time, so a whole queue ends about as soon as one task does.
        """
        if not self._places:
            raise _busy(f"{MAX_WAITING} {self._work} are already waiting")
        cutoff = Cutoff(time.monotonic() + self._seconds)
        queueing = move_on_after(self._seconds + GRACE_SECONDS)

        def work() -> Result:
            with cutoff.applied():
                return task()

        async def cancel_when_gone() -> None:
            while (await client.receive())["type"] != "http.disconnect":
                pass
            cutoff.is_cancelled = True
            queueing.cancel()

        watcher = asyncio.create_task(cancel_when_gone())
        self._places -= 1
        try:
            with queueing, suppress(CutShort):
                return await to_thread.run_sync(work, limiter=self._limiter)
        finally:
            self._places += 1
            watcher.cancel()
        raise _busy(f"this request was cut short by the time limit on {self._work}")


def _busy(cause: str) -> HTTPException:
    return HTTPException(429, f"{cause}; try again shortly", {"Retry-After": "1"})
