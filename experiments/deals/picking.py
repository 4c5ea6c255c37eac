"""Picking deals for people to play: any, winnable, of one difficulty, or won by a fair player."""

import secrets
from collections.abc import Iterator
from itertools import count

import numpy as np

from solitaire_env import Catalogue, SolitaireError
from solitaire_env.catalogue import Grade, matches
from solitaire_env.core.deals import check_deal_number
from solitaire_experiments.deals.selection import split_named


def any_deals(start: int | None, split: str) -> Iterator[int]:
    """Deal numbers, each once: those from `start` on, or else random ones of `split`."""
    numbers, given = split_named(split), set[int]()
    if start is not None:
        yield from map(check_deal_number, count(start))
    while len(given) < len(numbers):
        if (number := secrets.choice(numbers)) not in given:
            given.add(number)
            yield number


def winnable_deals(
    game: str, difficulty: str | None, start: int | None, split: str, path: str | None
) -> Iterator[tuple[int, str]]:
    """Like `any_deals`, from a catalogue and with their difficulties. It fails when it runs out."""
    catalogue = Catalogue.load(game, path)
    if start is None:
        numbers, where = catalogue.winnable(split, difficulty), f"among the {split} deals"
        numbers = np.random.default_rng().permutation(numbers)
    else:
        is_later = catalogue.numbers >= check_deal_number(start)
        numbers = catalogue.numbers[matches(catalogue.grades, difficulty) & is_later]
        where = f"from number {start} on"
    for number, grade in zip(numbers, catalogue.grades_of(numbers), strict=True):
        yield int(number), Grade(grade).name.lower()
    further = "further " if len(numbers) else ""
    raise SolitaireError(f"the catalogue lists no {further}{difficulty or 'winnable'} deal {where}")
