"""The card table in characters."""

from itertools import zip_longest
from textwrap import wrap

from solitaire_env.core.cards import SUIT_SYMBOLS, UNKNOWN, colour, suit
from solitaire_env.game import Game
from solitaire_env.render.layout import Card, Spot, lay_out, rank_label

_WIDTH = 6
_BLANK = " " * _WIDTH
_RED, _DIM, _REVERSE, _PLAIN = "\x1b[31m", "\x1b[2m", "\x1b[7m", "\x1b[0m"


def board_text(
    game: Game, *, thoughtful: bool = False, colour: bool = False, move: str | None = None
) -> str:
    """Draw the table. `colour` adds ANSI colours; `move` marks a move's card and its target."""
    layout = lay_out(game, thoughtful, move)
    slots = layout.width
    title = game.variant.title + (" (thoughtful)" if thoughtful else "")
    lines = [title + (": won" if game.won else ""), *filter(None, [layout.counters]), ""]
    lines += _row(layout.top_row, slots, colour)
    lines += _row(layout.columns, slots, colour)
    if any(card != UNKNOWN for card in layout.stock):
        names = " ".join("??" if card == UNKNOWN else _name(card) for card in layout.stock)
        lines += wrap(f"stock, next first: {names}", slots * (_WIDTH + 1))
    return "\n".join(lines)


def _row(spots: list[Spot], slots: int, coloured: bool) -> list[str]:
    drawn: list[list[str]] = [[] for _ in range(slots)]
    for spot in spots:
        drawn[spot.slot] = _pile(spot, coloured)
    gap = " " if slots * (_WIDTH + 1) <= 80 else ""
    return [gap.join(line).rstrip() for line in zip_longest(*drawn, fillvalue=_BLANK)]


def _pile(spot: Spot, coloured: bool) -> list[str]:
    label = f">{spot.label}<" if spot.is_target else spot.label
    if spot.cards:
        faces = [_face(card, coloured) for card in spot.cards]
        return [label.center(_WIDTH), "┌────┐", *faces, "└────┘"]
    symbol = " " if spot.suit is None else SUIT_SYMBOLS[spot.suit]
    return [label.center(_WIDTH), "┌ ╌╌ ┐", f"╎  {symbol} ╎", "└ ╌╌ ┘"]


def _face(card: Card, coloured: bool) -> str:
    if card.value == UNKNOWN:
        face, style = "░░░░", ""
    else:
        face = _name(card.value).rjust(4, "░") if card.face_down else f"{_name(card.value):>3} "
        style = _RED * colour(card.value) + _DIM * card.face_down
    style += _REVERSE * card.marked
    if coloured and style:
        face = f"{style}{face}{_PLAIN}"
    return f">{face}<" if card.marked else f"│{face}│"


def _name(card: int) -> str:
    return rank_label(card) + SUIT_SYMBOLS[suit(card)]
