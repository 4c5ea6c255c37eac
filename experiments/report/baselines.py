"""The baselines that a report shows beside our win rates: the ceiling and published figures."""

import tomllib
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from solitaire_env import Catalogue, SolitaireError
from solitaire_env.catalogue import Grade
from solitaire_env.core.deals import SPLITS
from solitaire_experiments.deals.solving import winnable_share
from solitaire_experiments.intervals import wilson


@dataclass(frozen=True)
class Published:
    game: str
    name: str
    percent: float
    url: str
    description: str
    margin_95: float | None = None
    games: int | None = None
    is_ceiling: bool = False

    @property
    def rate(self) -> float:
        return self.percent / 100

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%, like ours, whatever level the source used."""
        if self.margin_95 is None:
            return wilson(round(self.rate * (self.games or 0)), self.games or 0)
        return self.rate - self.margin_95 / 100, self.rate + self.margin_95 / 100


def published(game: str) -> list[Published]:
    stored = tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))
    return [Published(**each) for each in stored["figure"] if each["game"] == game]


@dataclass(frozen=True)
class Ceiling:
    """The share of the catalogue's test deals that can be won with every card known."""

    rate: float
    interval: tuple[float, float]
    """It counts undecided deals as lost at its low end, and as won at its high end."""
    deals: int
    undecided: int


def ceiling(game: str) -> Ceiling | None:
    try:
        catalogue = Catalogue.load(game)
    except SolitaireError as error:
        warnings.warn(f"no ceiling for {game}: {error}", stacklevel=2)
        return None
    grades = catalogue.grades[catalogue.numbers < SPLITS["test"].stop].tolist()
    verdicts = {Grade.UNDECIDED: "unknown", Grade.UNWINNABLE: "unwinnable"}
    share = winnable_share(Counter(verdicts.get(grade, "winnable") for grade in grades))
    low, high = share["interval"]
    return Ceiling(share["winnable_share"], (low, high), share["deals"], share["undecided"])
