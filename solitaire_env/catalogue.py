"""Solved deal numbers: which are winnable, and how hard."""

from __future__ import annotations

import inspect
import io
import zipfile
import zlib
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np

from solitaire_env.checks import as_array
from solitaire_env.compiler import Array
from solitaire_env.core.deals import DEAL_LIMIT, SPLITS
from solitaire_env.errors import SolitaireError, quoted, unknown
from solitaire_env.games.registry import variant_named
from solitaire_env.saving import write_atomically

FORMAT_VERSION = 1
DIFFICULTIES = ("easy", "medium", "hard")

# What NumPy and zipfile raise for a file that is cut short, altered or of another kind.
_DAMAGE = (ValueError, TypeError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Grade(IntEnum):
    ABSENT = -1
    UNDECIDED = 0
    UNWINNABLE = 1
    EASY = 2
    MEDIUM = 3
    HARD = 4


@dataclass(frozen=True, eq=False)
class Catalogue:
    """A `Grade` for each of some deal numbers, which are in rising order."""

    game: str
    budget: int
    """The positions that the solver could search before a deal was marked undecided."""
    numbers: Array
    grades: Array

    @classmethod
    def load(cls, game: str, path: str | Path | None = None) -> Catalogue:
        """Read a catalogue file, by default the one that comes with the package."""
        name = variant_named(game).name
        catalogue = _shipped(name) if path is None else _read(Path(path))
        if catalogue.game != name:
            raise SolitaireError(f"{path} is a catalogue of {catalogue.game}, not of {name}")
        return catalogue

    def save(self, path: str | Path) -> None:
        content = io.BytesIO()
        np.savez_compressed(
            content,
            format_version=FORMAT_VERSION,
            game=self.game,
            budget=self.budget,
            gaps=np.diff(self.numbers, prepend=0),  # Runs of 1 compress to nothing.
            grades=self.grades.astype(np.int8),
        )
        write_atomically(path, content.getvalue())

    def grades_of(self, numbers: Array) -> Array:
        """The grade of each deal number, `Grade.ABSENT` where the catalogue lacks it."""
        numbers = as_array(numbers, "the deal numbers")
        if numbers.ndim != 1 or (len(numbers) and numbers.dtype.kind not in "iu"):
            raise SolitaireError(f"expected a list of deal numbers, not {quoted(numbers.tolist())}")
        if not len(self.numbers):
            return np.full(len(numbers), Grade.ABSENT)
        places = np.searchsorted(self.numbers, numbers).clip(max=len(self.numbers) - 1)
        return np.where(self.numbers[places] == numbers, self.grades[places], Grade.ABSENT)

    def winnable(self, split: str = "training", difficulty: str | None = None) -> Array:
        """The winnable deal numbers of a split, of one difficulty if that is given."""
        if split not in SPLITS:
            raise SolitaireError(unknown("split", split, SPLITS))
        in_split = (SPLITS[split].start <= self.numbers) & (self.numbers < SPLITS[split].stop)
        return np.asarray(self.numbers[in_split & matches(self.grades, difficulty)])


def matches(grades: Array, difficulty: str | None) -> Array:
    """Which grades are winnable, and of this difficulty if it is given."""
    if difficulty is None:
        return np.greater_equal(grades, Grade.EASY)
    if difficulty not in DIFFICULTIES:
        raise SolitaireError(unknown("difficulty", difficulty, DIFFICULTIES))
    return np.asarray(grades == Grade[difficulty.upper()])


@cache
def _shipped(game: str) -> Catalogue:
    """A catalogue lies in its game's folder."""
    return _read(Path(inspect.getfile(type(variant_named(game)))).with_name(f"{game}.npz"))


def _read(path: Path) -> Catalogue:
    try:
        with np.load(path) as stored:
            version = int(stored["format_version"])
            if version <= FORMAT_VERSION:
                numbers, grades = np.cumsum(stored["gaps"], dtype=np.int64), stored["grades"]
                catalogue = Catalogue(str(stored["game"]), int(stored["budget"]), numbers, grades)
    except OSError as error:
        raise SolitaireError(
            f"cannot read the catalogue {path}: {error.strerror or error}"
        ) from None
    except _DAMAGE:
        raise SolitaireError(f"{path} is damaged, or is not a catalogue") from None
    if version > FORMAT_VERSION:
        raise SolitaireError(f"{path} has catalogue format {version}; upgrade solitaire-env")
    in_order = np.all(np.diff(numbers, prepend=-1, append=DEAL_LIMIT) > 0)
    if numbers.shape != grades.shape or not in_order or not np.isin(grades, list(Grade)).all():
        raise SolitaireError(f"{path} is a damaged catalogue")
    return catalogue
