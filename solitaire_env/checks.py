"""The border between a caller's arrays and the kernels, which check no indexes themselves."""

import numpy as np

from solitaire_env.compiler import Array, jit
from solitaire_env.core import operations, stepping
from solitaire_env.core.operations import Rules
from solitaire_env.errors import PositionError, SolitaireError, quoted
from solitaire_env.games.variant import Variant


def as_array(given: object, what: str) -> Array:
    try:
        return np.asarray(given)
    except (ValueError, TypeError, RuntimeError):
        raise SolitaireError(f"{what} must be one regular array, not {quoted(given)}") from None


def checked_states(variant: Variant, states: object) -> Array:
    """A batch of states or views, as a fresh array."""
    given = as_array(states, "a batch of states")
    if given.ndim != 2 or given.shape[1] != variant.state_size or given.dtype != np.int8:
        raise SolitaireError(
            f"a state of {variant.name} is {variant.state_size} int8 values, "
            f"but this batch is {given.dtype} of shape {given.shape}"
        )
    batch = np.array(given, order="C")
    unsound = _first_unsound(variant.rules(), batch)
    if unsound >= 0:
        which = f"state {unsound}" if len(batch) > 1 else "this state"
        raise PositionError(f"{which} is not a possible position of {variant.name}")
    return batch


def checked_state(variant: Variant, state: object) -> Array:
    """One state or view, as a fresh array."""
    given = as_array(state, "a state")
    if given.shape != (variant.state_size,) or given.dtype != np.int8:
        found = f"{given.dtype} of shape {given.shape}" if given.ndim else quoted(state)
        raise SolitaireError(
            f"a state or a view of {variant.name} is {variant.state_size} int8 values, "
            f"as Game.view() gives, not {found}"
        )
    checked: Array = checked_states(variant, given[None])[0]
    return checked


def checked_rows(given: object, width: int, what: str) -> Array:
    """A batch of observations or masks of any numeric type, with its values unchecked."""
    rows = as_array(given, what)
    if rows.ndim != 2 or rows.shape[1] != width or rows.dtype.kind not in "biuf":
        raise SolitaireError(
            f"{what} must be rows of {width} numbers, not {rows.dtype} of shape {rows.shape}"
        )
    return rows


def restored_views(variant: Variant, rules: Rules, observations: Array) -> Array:
    """The view behind each of `checked_rows`, which must be just as the environment gave them."""
    with np.errstate(invalid="ignore"):
        whole = np.ascontiguousarray(observations, np.uint8)
    if observations.dtype != np.uint8 and not np.array_equal(whole, observations):
        raise SolitaireError(
            "the observations are not whole numbers from 0 to 255; were they normalised or scaled?"
        )
    views = np.empty((len(whole), variant.state_size), np.int8)
    again, mask = np.empty(whole.shape[1], np.uint8), np.empty(variant.move_actions(rules) + 1, "b")
    false = _restore(rules, whole, views, again, mask)
    if false >= 0:
        raise PositionError(
            f"observation {false} shows no position of {variant.name} with these options; "
            "was it changed, or is it another game's?"
        )
    return views


@jit
def _first_unsound(rules: Rules, states: Array) -> int:
    for index in range(len(states)):
        if not operations.is_sound(rules, states[index]):
            return index
    return -1


@jit
def _restore(rules: Rules, observations: Array, views: Array, again: Array, mask: Array) -> int:
    """Return the first row whose view would not be observed in just that way, or -1."""
    for row in range(len(views)):
        observation, view = observations[row], views[row]
        if not (operations.restore(rules, observation, view) and operations.is_sound(rules, view)):
            return row
        stepping.observe(rules, view, again, mask)
        differences = 0
        for index in range(len(again)):
            differences |= again[index] ^ observation[index]
        if differences:
            return row
    return -1
