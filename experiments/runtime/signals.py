"""Putting off Ctrl-C and SIGTERM until work can stop cleanly."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def noting_signals() -> Iterator[list[int]]:
    """Note the first Ctrl-C or SIGTERM in the yielded list. A second one acts as usual."""
    noted: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    usual = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def note(number: int, _frame: object) -> None:
        noted.append(number)
        restore()

    for number in numbers:
        signal.signal(number, note)
    try:
        yield noted
    finally:
        restore()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Let a signal act only once the block is done, so that it cannot leave half an update."""
    with noting_signals() as noted:
        yield
    for number in noted:
        signal.raise_signal(number)
