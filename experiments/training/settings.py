"""A run's settings, from a TOML file and from flags."""

import math
import tomllib
import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from solitaire_agents.learning.algorithms import ALGORITHMS, settings_class
from solitaire_env import SolitaireError
from solitaire_env.catalogue import DIFFICULTIES
from solitaire_env.core.deals import FIRST_TRAINING_DEAL, SPLITS, check_deal_number
from solitaire_env.errors import quoted, unknown
from solitaire_env.games.registry import variant_named
from solitaire_env.text.files import read_text

ANY_DEAL = "any"
_DEFAULT_MINUTES = 10.0
_BUDGETS = ("minutes", "steps")
_TABLES = ("environment", "hyperparameters")
_ENVIRONMENT_TYPES = {
    "moves": str,
    "thoughtful": bool,
    "reward": str,
    "strict": bool,
    "winnable": bool,
    "difficulty": str,
    "deals": list,
    "catalogue": str,
    "max_episode_steps": int,
}
_TYPES = {
    "game": str,
    "algo": str,
    "minutes": float,
    "steps": int,
    "seed": int,
    "threads": int,
    "device": str,
    "curriculum": list,
    "eval_games": int,
    "eval_share": float,
    "checkpoint_seconds": float,
    "environment": dict,
    "hyperparameters": dict,
}
_TYPE_NAMES = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "a table",
}
_RANGES = {
    "minutes": (0.001, 10**7),
    "steps": (1, 10**15),
    "seed": (0, 2**32 - 1),
    "threads": (1, 256),
    "eval_games": (0, len(SPLITS["tuning"])),
    "eval_share": (0, 0.9),
    "checkpoint_seconds": (0, 10**7),
}
_FREE_ON_RESUME = (*_BUDGETS, "threads", "device", "eval_games", "eval_share", "checkpoint_seconds")


@dataclass(frozen=True)
class Settings:
    game: str
    algo: str = "value"
    minutes: float | None = None
    steps: int | None = None
    seed: int = 0
    threads: int = 1
    device: str = "cpu"
    curriculum: list[str] = field(default_factory=list)
    eval_games: int = 2000
    eval_share: float = 0.05
    checkpoint_seconds: float = 20.0
    environment: dict[str, Any] = field(default_factory=dict)
    hyperparameters: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Settings":
        """Settings with every default filled in, the hyperparameters' among them."""
        values = _typed("setting", given, _TYPES)
        if "game" not in values:
            raise SolitaireError("no game is named: give --game, or `game` in a settings file")
        for key, (least, most) in _RANGES.items():
            if key in values and not least <= values[key] <= most:
                raise SolitaireError(f"{key} runs from {least:,} to {most:,}, not {values[key]}")
        if values.keys().isdisjoint(_BUDGETS):
            values["minutes"] = _DEFAULT_MINUTES
        settings = cls(**values)
        for stage in settings.curriculum:
            if stage not in (stages := (*DIFFICULTIES, ANY_DEAL)):
                raise SolitaireError(unknown("curriculum stage", stage, stages))
        environment = _checked_environment(settings.environment)
        if settings.curriculum and "difficulty" in environment:
            raise SolitaireError("give a curriculum or one difficulty, not both")
        return replace(
            settings,
            game=variant_named(settings.game).name,
            environment=environment,
            hyperparameters=_checked_hyperparameters(settings.algo, settings.hyperparameters),
        )

    def resumed_with(self, given: Mapping[str, Any]) -> "Settings":
        """These settings, with those changes that leave it the same run."""
        changed = Settings.checked(merged(asdict(self), given))
        before, after = _flattened(self), _flattened(changed)
        for key in before | after:
            if key not in _FREE_ON_RESUME and before.get(key) != after.get(key):
                raise SolitaireError(
                    f"cannot resume with {key} = {quoted(after.get(key))}: "
                    f"the run has {quoted(before.get(key))}"
                )
        return changed

    def share_spent(self, steps: int, seconds: float) -> float:
        """How much of the budget is gone. Of two budgets, the first to run out counts."""
        by_steps = steps / self.steps if self.steps else 0.0
        by_time = seconds / 60 / self.minutes if self.minutes else 0.0
        return min(1.0, max(by_steps, by_time))


def read_settings(path: str | Path) -> dict[str, Any]:
    """The settings in a TOML file, as `train` takes them."""
    try:
        return _typed("setting", tomllib.loads(read_text(path)), _TYPES)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SolitaireError(f"{path} is not valid TOML: {error}") from None


def read_assignment(text: str) -> dict[str, Any]:
    """The setting in a `KEY=VALUE`. The value is read as TOML if it can be, and else as text."""
    key, equals, written = (part.strip() for part in text.partition("="))
    if not equals:
        raise SolitaireError(f"--set takes KEY=VALUE, not {quoted(text)}")
    try:
        value = tomllib.loads(f"value = {written}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        value = written
    table, _, name = key.rpartition(".")
    if not table and key not in _TYPES:
        table = "environment" if key in _ENVIRONMENT_TYPES else "hyperparameters"
    return _typed("setting", {table: {name: value}} if table else {key: value}, _TYPES)


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Settings from several places, the later winning. A later budget replaces an earlier one."""
    result: dict[str, Any] = {}
    for layer in layers:
        layer = _typed("setting", layer, _TYPES)
        if not layer.keys().isdisjoint(_BUDGETS):
            result = {key: value for key, value in result.items() if key not in _BUDGETS}
        tables = {table: result.get(table, {}) | layer.get(table, {}) for table in _TABLES}
        result |= layer | tables
    return result


def _typed(kind: str, given: Mapping[str, Any], types: Mapping[str, type]) -> dict[str, Any]:
    values = {}
    for key, value in given.items():
        if key not in types:
            raise SolitaireError(unknown(kind, key, types))
        if value is None:
            continue
        wanted = types[key]
        if wanted is float and type(value) is int and abs(value) < 2**63:
            value = float(value)
        elif wanted is int and type(value) is float and value.is_integer():
            value = int(value)  # As in `steps = 1e6`.
        elif wanted is list and isinstance(value, tuple | range):
            value = list(value)
        if type(value) is not wanted or (isinstance(value, float) and not math.isfinite(value)):
            raise SolitaireError(f"the {kind} {key} is {_TYPE_NAMES[wanted]}, not {quoted(value)}")
        values[key] = value
    return values


def _checked_environment(given: Mapping[str, Any]) -> dict[str, Any]:
    options = _typed("environment option", given, _ENVIRONMENT_TYPES)
    if any(check_deal_number(deal) < FIRST_TRAINING_DEAL for deal in options.get("deals", ())):
        warnings.warn(
            "`deals` holds test or tuning deals, so win rates on those will be inflated",
            stacklevel=1,
        )
    return options


def _checked_hyperparameters(algo: str, given: Mapping[str, Any]) -> dict[str, Any]:
    if algo not in ALGORITHMS:
        raise SolitaireError(unknown("algorithm", algo, ALGORITHMS))
    own = settings_class(algo)
    types = {each.name: type(each.default) for each in fields(own)}
    return asdict(own(**_typed(f"{algo} hyperparameter", given, types)))


def _flattened(settings: Settings) -> dict[str, Any]:
    values = asdict(settings)
    for table in _TABLES:
        values |= {f"{table}.{key}": value for key, value in values.pop(table).items()}
    return values
