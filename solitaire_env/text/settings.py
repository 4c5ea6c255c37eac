"""Checking settings against their types, with msgspec, and saying in one line what is wrong.

Settings are frozen dataclasses. A number's range is part of its type:
`games: Annotated[int, within(1, 4096)] = 128`. A `Literal` lists a setting's choices.
"""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar, get_type_hints

import msgspec
import numpy as np
from msgspec import inspect

from solitaire_env.errors import SolitaireError, quoted, unknown

_Settings = TypeVar("_Settings")

_TYPE_NAMES: dict[type, str] = {
    inspect.StrType: "text",
    inspect.BoolType: "true or false",
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.ListType: "a list",
    inspect.DictType: "a table",
}


def within(least: float, most: float) -> msgspec.Meta:
    return msgspec.Meta(ge=least, le=most)


@cache
def field_types(settings: type) -> dict[str, Any]:
    return get_type_hints(settings, include_extras=True)


def checked(settings: type[_Settings], given: Mapping[str, Any], kind: str) -> _Settings:
    """The dataclass `settings`, with the `given` values. Messages call a key a `kind`."""
    return settings(**checked_values(field_types(settings), given, kind))  # type: ignore[arg-type]


def checked_values(types: Mapping[str, Any], given: Mapping[str, Any], kind: str) -> dict[str, Any]:
    """The `given` values, each converted to its key's type."""
    for key in given:
        if key not in types:
            raise SolitaireError(unknown(kind, key, types))
    return {key: _converted(kind, key, value, types[key]) for key, value in given.items()}


def _converted(kind: str, key: str, value: Any, wanted: Any) -> Any:
    if wanted is Any:
        return value
    try:
        return msgspec.convert(_plain(value), wanted)
    except msgspec.ValidationError:
        expected = inspect.type_info(wanted)
    if isinstance(expected, inspect.UnionType):  # With None, which stands for "not set".
        expected = expected.types[0]
    if isinstance(expected, inspect.LiteralType):
        raise SolitaireError(unknown(key, value, map(str, expected.values)))
    raise SolitaireError(f"the {kind} {key} is {_described(expected)}, not {quoted(value)}")


def _plain(value: Any) -> Any:
    """The built-in value that one from NumPy, a path, a range or `1e6` stands for."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return list(value) if isinstance(value, range) else value


def _described(expected: inspect.Type) -> str:
    name = _TYPE_NAMES[type(expected)]
    if isinstance(expected, inspect.IntType | inspect.FloatType) and expected.le is not None:
        return f"{name} from {expected.ge:,} to {expected.le:,}"
    if isinstance(expected, inspect.ListType) and type(expected.item_type) in _TYPE_NAMES:
        return f"{name} in which each item is {_described(expected.item_type)}"
    return name
