"""Putting off Ctrl-C and SIGTERM until work can stop cleanly."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Put the first Ctrl-C or SIGTERM in the yielded list. A second one acts as usual."""
    received: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    usual = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def defer(number: int, _frame: object) -> None:
        received.append(number)
        restore()

    for number in numbers:
        signal.signal(number, defer)
    try:
        yield received
    finally:
        restore()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Let a signal act only once the block is done, so that it cannot leave half an update."""
    with deferred_signals() as received:
        yield
    for number in received:
        signal.raise_signal(number)
