"""Setting results side by side: pairs on the same deals, and seeds of one method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean, stdev

import numpy as np

from solitaire_experiments.evaluation.results import Protocol, Result
from solitaire_experiments.intervals import mean_of_seeds, paired_difference


@dataclass(frozen=True)
class Difference:
    """The first's win rate less the second's, on the deals that both played."""

    game: str
    first: str
    second: str
    games: int
    only_first: int
    only_second: int
    difference: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Method:
    """The spread of win rates over several seeds, on the same deals."""

    game: str
    method: str
    win_rates: list[float]
    mean: float
    standard_deviation: float
    interval: tuple[float, float]
    """For the mean, at 95%. It covers the luck of the seeds, and not that of the deals."""


def names(results: Sequence[Result]) -> list[str]:
    """A name for each result that tells it from the others of its game."""
    plain = [(result.protocol.game, _labelled(result)) for result in results]
    return [
        key[1] if plain.count(key) == 1 else f"{key[1]} #{plain[: place + 1].count(key)}"
        for place, key in enumerate(plain)
    ]


def _labelled(result: Result) -> str:
    label = result.protocol.label
    return f"{result.method} ({label})" if label else result.method


def differences(results: Sequence[Result]) -> list[Difference]:
    """Compare each pair of results that have deals in common, but for seeds of one method."""
    found = []
    for (first, one), (second, other) in combinations(zip(names(results), results, strict=True), 2):
        ours, theirs = (np.frombuffer(each, np.bool_) for each in _common_outcomes(one, other))
        if (games := len(ours)) and _method_key(one) != _method_key(other):
            more, fewer = int(np.sum(ours & ~theirs)), int(np.sum(theirs & ~ours))
            figures = (more - fewer) / games, paired_difference(more, fewer, games)
            found.append(Difference(one.protocol.game, first, second, games, more, fewer, *figures))
    return found


def _common_outcomes(one: Result, other: Result) -> tuple[bytearray, bytearray]:
    ours, theirs = one.protocol, other.protocol
    if (ours.game, ours.deals_sha256) != (theirs.game, theirs.deals_sha256):
        return bytearray(), bytearray()
    offset = (theirs.first or 0) - (ours.first or 0)
    first, second = one.outcomes[max(0, offset) :], other.outcomes[max(0, -offset) :]
    return first[: len(second)], second[: len(first)]


def _method_key(result: Result) -> tuple[str, Protocol]:
    return _labelled(result), replace(result.protocol, seed=0, deal_file=None)


def methods(results: Sequence[Result]) -> list[Method]:
    """Summarise each method that has several results under one protocol, its seed apart."""
    groups: dict[tuple[str, Protocol], list[float]] = {}
    for result in results:
        groups.setdefault(_method_key(result), []).append(result.win_rate)
    return [
        Method(protocol.game, name, rates, fmean(rates), stdev(rates), mean_of_seeds(rates))
        for (name, protocol), rates in groups.items()
        if len(rates) > 1
    ]
