"""What local workers and a Ray cluster have in common."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple


class Pool(NamedTuple):
    submit: Callable[[Any], Future[Any]]
    size: int
