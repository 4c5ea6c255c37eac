"""Settings are converted to their types, or refused in one line."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pytest

from solitaire_env import SolitaireError
from solitaire_env.text.settings import checked, within


@dataclass(frozen=True)
class Sample:
    steps: Annotated[int, within(1, 10**6)] | None = None
    rate: Annotated[float, within(0, 1)] = 0.5
    mode: Literal["fast", "slow"] = "fast"
    flag: bool = False
    file: str = ""
    names: list[str] = field(default_factory=list)


def test_values_are_converted_to_plain_ones():
    given = {"steps": 1e6, "rate": np.int8(1), "flag": np.True_, "file": Path("a"), "names": ("b",)}
    plain = Sample(1_000_000, 1.0, "fast", True, "a", ["b"])
    assert repr(checked(Sample, given, "setting")) == repr(plain)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"setps": 1}, "unknown setting 'setps'; did you mean 'steps'?"),
        ({"mode": "fsat"}, "unknown mode 'fsat'; did you mean 'fast'?"),
        ({"steps": 0}, "the setting steps is a whole number from 1 to 1,000,000, not 0"),
        ({"steps": True}, "the setting steps is a whole number from 1 to 1,000,000, not True"),
        ({"rate": float("nan")}, "the setting rate is a number from 0 to 1, not nan"),
        ({"flag": 1}, "the setting flag is true or false, not 1"),
        ({"names": [1]}, "the setting names is a list in which each item is text, not [1]"),
    ],
)
def test_a_refusal_says_what_was_wanted(given, message):
    with pytest.raises(SolitaireError) as refusal:
        checked(Sample, given, "setting")
    assert str(refusal.value) == message
