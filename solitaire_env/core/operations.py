"""The kernels that every game implements. Shared code reaches a game through these alone.

`rules` is the game's named tuple, whose type picks the implementation. A `state` is a small int8
array. A view is a state with `UNKNOWN` for each unseen card, and every kernel accepts one.
The `overridable` ones are about unseen cards, and a game that hides none leaves them out.
"""

from typing import Any

from solitaire_env.compiler import Array, operation, overridable

Rules = Any


@operation
def deal(rules: Rules, state: Array, generator: Array) -> None:
    """Shuffle, and lay out a new game."""


@operation
def legal_moves(rules: Rules, state: Array, moves: Array) -> int:
    """List every legal move in `moves`, and return their count."""
    raise NotImplementedError


@operation
def play(rules: Rules, state: Array, move: int) -> None:
    """Play a legal move."""


@operation
def is_won(rules: Rules, state: Array) -> bool:
    raise NotImplementedError


@operation
def progress(rules: Rules, state: Array) -> int:
    """Points for how far the game has come. The shaped reward pays for changes in them."""
    raise NotImplementedError


@overridable
def hide_unseen(rules: Rules, state: Array) -> None:
    """Turn a state into the player's view of it."""


@overridable
def turns_unknown(rules: Rules, state: Array, move: int) -> bool:
    """Whether a legal move would turn up an `UNKNOWN` card."""
    return False


@overridable
def list_places(rules: Rules, state: Array, places: Array) -> int:
    """List the indexes at which the state keeps cards, and return their count."""
    return 0


@overridable
def count_unbuilt(rules: Rules, state: Array, copies: Array) -> None:
    """For each of the 52 cards, write how many of its copies belong in `list_places`."""


@overridable
def look_at_stock(rules: Rules, state: Array) -> None:
    """Grant the free first pass through the stock, if the game has one."""


@operation
def position_key(rules: Rules, state: Array) -> int:
    """A 64-bit hash of the position that ignores the order of the columns."""
    raise NotImplementedError


@operation
def is_sound(rules: Rules, state: Array) -> bool:
    """Whether arbitrary bytes are a state or a view that the other kernels can safely take."""
    raise NotImplementedError


@operation
def mark_actions(rules: Rules, state: Array, mask: Array) -> bool:
    """Write `mask` up to the action that concedes, and return False at a dead end."""
    raise NotImplementedError


@operation
def action_moves(rules: Rules, state: Array, action: int, moves: Array) -> int:
    """List the plain moves of a legal action, and return their count."""
    raise NotImplementedError


@operation
def act(rules: Rules, state: Array, action: int) -> None:
    """Play a legal action, with the same result as playing its moves."""


@operation
def action_of(rules: Rules, state: Array, move: int) -> int:
    """The action, legal or not, that would end with `move`."""
    raise NotImplementedError


@operation
def observe(rules: Rules, state: Array, observation: Array, mask: Array) -> bool:
    """Write what the player knows, and do as `mark_actions`, with which that shares much work.

    The observation's own copy of the mask is written afterwards.
    """
    raise NotImplementedError


@operation
def restore(rules: Rules, observation: Array, state: Array) -> bool:
    """Rebuild the view that an observation describes, or return False if it cannot be held."""
    raise NotImplementedError
