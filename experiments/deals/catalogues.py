"""Building a catalogue of graded deals."""

import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from solitaire_env import Catalogue, SolitaireError
from solitaire_env.catalogue import Grade
from solitaire_env.compiler import Array
from solitaire_env.core.deals import SPLITS
from solitaire_env.games.registry import variant_named
from solitaire_experiments.deals.selection import Deals
from solitaire_experiments.runtime.paths import check_paths

_BATCH_SIZE = 10
_BATCHES_AHEAD = 50
_SECONDS_BETWEEN_SAVES = 5


def build_catalogue(
    game: str,
    path: Path,
    counts: Mapping[str, int],
    *,
    positions: int | None = None,
    from_shipped: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> Catalogue:
    """Grade the first `counts[split]` deals of each split, and keep the grades in the file.

    Deals that it already holds are kept, so this also resumes after any kind of stop.
    """
    from solitaire_experiments.runtime.storage import sole_writer
    from solitaire_experiments.runtime.workers import spread

    game = variant_named(game).name
    wanted = [Deals(game, count, split).numbers for split, count in counts.items() if count]
    check_paths([], [("--out", path)])
    with sole_writer(path):
        catalogue = _starting_point(game, path, positions, from_shipped)
        numbers = np.concatenate([catalogue.numbers[:0], *map(np.asarray, wanted)])
        missing = np.setdiff1d(numbers, catalogue.numbers)
        catalogue.save(path)
        batches = (missing[at : at + _BATCH_SIZE] for at in range(0, len(missing), _BATCH_SIZE))
        job = partial(_grade, game, catalogue.budget)
        graded = spread(job, batches, workers=workers, ray=ray, ahead=_BATCHES_AHEAD)
        grades, saved_at = bytearray(), time.monotonic()
        try:
            with closing(graded):
                for batch in graded:
                    grades += batch
                    if progress:
                        progress(len(grades) / len(missing), f"{len(grades):,} deals")
                    if time.monotonic() - saved_at >= _SECONDS_BETWEEN_SAVES:
                        _extended(catalogue, missing, grades).save(path)
                        saved_at = time.monotonic()
        finally:
            catalogue = _extended(catalogue, missing, grades)
            catalogue.save(path)
    return catalogue


def grade_counts(catalogue: Catalogue) -> dict[str, dict[str, int]]:
    """For each split, how many deals have each grade."""
    counts = {}
    for split, numbers in SPLITS.items():
        start, stop = np.searchsorted(catalogue.numbers, [numbers.start, numbers.stop])
        counts[split] = {
            grade.name.lower(): int(np.sum(catalogue.grades[start:stop] == grade))
            for grade in Grade
            if grade != Grade.ABSENT
        }
    return counts


def _starting_point(game: str, path: Path, positions: int | None, from_shipped: bool) -> Catalogue:
    from solitaire_agents.grading import POSITION_BUDGET

    if not path.exists() and not from_shipped:
        budget = positions or POSITION_BUDGET
        return Catalogue(game, budget, np.empty(0, np.int64), np.empty(0, np.int8))
    catalogue = Catalogue.load(game, path if path.exists() else None)
    if positions not in (None, catalogue.budget):
        raise SolitaireError(
            f"the catalogue was graded at {catalogue.budget:,} positions a deal, "
            f"so it cannot go on at {positions:,}"
        )
    return catalogue


def _grade(game: str, positions: int, numbers: Array) -> bytes:
    from solitaire_agents.grading import grade_deal

    return bytes(grade_deal(game, number, positions) for number in numbers.tolist())


def _extended(catalogue: Catalogue, numbers: Array, grades: bytearray) -> Catalogue:
    """The catalogue with as many of `numbers` as have a grade."""
    joined = np.concatenate([catalogue.numbers, numbers[: len(grades)]])
    order = np.argsort(joined, kind="stable")
    all_grades = np.concatenate([catalogue.grades, np.array(grades, np.int8)])
    return replace(catalogue, numbers=joined[order], grades=all_grades[order])
