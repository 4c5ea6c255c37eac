"""The Python side of a game: its names, shapes and text. `operations` is the compiled side."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from solitaire_env.compiler import Array
from solitaire_env.core.operations import Rules
from solitaire_env.text.fields import Field


class Pile(NamedTuple):
    """One pile on the table, for drawing it and for explaining moves."""

    kind: Literal["stock", "waste", "foundation", "column"]
    name: str
    """As in a move (`t3`, `w`, `f`, `a`, `k`), or `stock`."""
    cards: list[int]
    """From the bottom card to the top one."""
    face_down: int = 0
    suit: int | None = None
    """A foundation's suit."""
    fanned: int = 1
    """How many of the waste's top cards show."""


class ForeignFormat(NamedTuple):
    """How another program writes a game's positions."""

    title: str
    recognises: Callable[[str], bool]
    read: Callable[[str], dict[str, Field]]
    """Translate the text into the fields of our own."""
    write: Callable[[list[Pile]], str]


@dataclass(frozen=True)
class Variant(ABC):
    name: str
    title: str
    env_id: str

    state_size: ClassVar[int]
    fields: ClassVar[tuple[str, ...]]
    """The keys of a position's text, besides `game`."""
    formats: ClassVar[Mapping[str, ForeignFormat]] = {}
    hides_cards: ClassVar[bool]
    largest_count: ClassVar[int]
    """No value in an observation is larger."""

    @abstractmethod
    def rules(self, *, direct: bool = True, thoughtful: bool = False) -> Rules:
        """The named tuple that selects this game's kernels."""

    @abstractmethod
    def move_actions(self, rules: Rules) -> int:
        """How many actions play moves. The environments add one, which concedes."""

    @abstractmethod
    def observation_shapes(self) -> dict[str, tuple[int, ...]]:
        """The observation's tensors in order, without the mask that follows them."""

    @abstractmethod
    def read(self, fields: Mapping[str, Field]) -> Array:
        """Build a state from a position's fields, or raise `PositionError`."""

    @abstractmethod
    def write(self, state: Array) -> dict[str, str]:
        """The fields of a position's text."""

    @abstractmethod
    def piles(self, state: Array) -> list[Pile]:
        """Every pile, in the order in which they lie on the table."""

    @abstractmethod
    def why_illegal(self, state: Array, move: int) -> str:
        """The rule that an illegal move breaks. It gives no unseen card away."""
