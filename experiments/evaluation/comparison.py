"""Setting results side by side: pairs on the same deals, and seeds of one method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean, stdev

import numpy as np

from solitaire_experiments.evaluation.luck import AdjustedDifference, adjusted_difference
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
    luck_adjusted: AdjustedDifference | None = None
    """If both had their luck measured."""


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
        our_deals, their_deals = _common_deals(one, other)
        ours = np.array(one.outcomes[our_deals], np.bool_)
        theirs = np.array(other.outcomes[their_deals], np.bool_)
        if (games := len(ours)) and _method_key(one) != _method_key(other):
            more, fewer = int(np.sum(ours & ~theirs)), int(np.sum(theirs & ~ours))
            adjusted = None
            if one.luck and other.luck:
                luck = np.column_stack([one.luck[our_deals], other.luck[their_deals]])
                adjusted = adjusted_difference(np.column_stack([ours, theirs]), luck)
            figures = (more - fewer) / games, paired_difference(more, fewer, games), adjusted
            found.append(Difference(one.protocol.game, first, second, games, more, fewer, *figures))
    return found


def _common_deals(one: Result, other: Result) -> tuple[slice, slice]:
    """Where each has the deals that both played."""
    ours, theirs = one.protocol, other.protocol
    if (ours.game, ours.deals_sha256) != (theirs.game, theirs.deals_sha256):
        return slice(0), slice(0)
    offset = (theirs.first or 0) - (ours.first or 0)
    first, second = max(0, offset), max(0, -offset)
    count = max(0, min(one.games - first, other.games - second))
    return slice(first, first + count), slice(second, second + count)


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
