"""Where the piles lie and which cards show, for text and pictures alike."""

from typing import NamedTuple

from solitaire_env.core.cards import RANKS, UNKNOWN, rank, suit
from solitaire_env.core.moves import DRAW, PILE_NAMES, Move, unpack
from solitaire_env.game import Game
from solitaire_env.games.variant import Pile


class Card(NamedTuple):
    value: int
    """`UNKNOWN` for a card that shows only its back."""
    face_down: bool = False
    marked: bool = False


class Spot(NamedTuple):
    """A pile as it is drawn."""

    slot: int
    """Its place in its row, in card widths from the left."""
    label: str
    cards: list[Card]
    """Those that show, from the bottom one up."""
    suit: int | None
    is_target: bool


class Layout(NamedTuple):
    top_row: list[Spot]
    columns: list[Spot]
    stock: list[int]
    """From the next card on."""


def lay_out(game: Game, thoughtful: bool, move: str | None) -> Layout:
    piles = game.variant.piles(game.state() if thoughtful else game.view())
    columns = [pile for pile in piles if pile.kind == "column"]
    foundations = [pile for pile in piles if pile.kind == "foundation"]
    talon = [pile for pile in piles if pile.kind in ("stock", "waste")]
    spare = len(columns) - len(foundations)
    first_foundation = spare if talon else spare // 2
    top_row = [*enumerate(talon), *enumerate(foundations, start=first_foundation)]
    code = None if move is None else Move(move).code
    return Layout(
        [_spot(slot, pile, code) for slot, pile in top_row],
        [_spot(slot, pile, code) for slot, pile in enumerate(columns)],
        [card for pile in talon if pile.kind == "stock" for card in reversed(pile.cards)],
    )


def _spot(slot: int, pile: Pile, move: int | None) -> Spot:
    if pile.kind == "stock":
        back = [Card(UNKNOWN, True, move == DRAW)] if pile.cards else []
        return Spot(slot, f"({len(pile.cards)})", back, None, move == DRAW and not back)
    cards = [Card(value, index < pile.face_down) for index, value in enumerate(pile.cards)]
    if pile.kind != "column":
        cards = cards[-pile.fanned :]
    is_target = False
    if move is not None and move != DRAW:
        moved, source, target = unpack(move)
        is_target = pile.name == PILE_NAMES[target] and pile.suit in (None, suit(moved))
        if pile.name == PILE_NAMES[source] and Card(moved) in cards:
            last = len(cards) - 1 - cards[::-1].index(Card(moved))
            cards[last] = Card(moved, marked=True)
    return Spot(slot, pile.name, cards, pile.suit, is_target)


def rank_label(card: int) -> str:
    return RANKS[rank(card)].replace("T", "10")
