"""Klondike as Python sees it: position text, piles, and why a move is refused."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from solitaire_env.compiler import Array
from solitaire_env.core.cards import DECK, card_name, card_of, rank, suit
from solitaire_env.core.moves import DRAW, FOUNDATION, PILE_NAMES, WASTE, unpack
from solitaire_env.errors import PositionError
from solitaire_env.games.klondike import actions, observation, rules
from solitaire_env.games.klondike.formats import FORMATS
from solitaire_env.games.klondike.rules import COLUMNS, Klondike
from solitaire_env.games.variant import Pile, Variant
from solitaire_env.text.fields import Field, card_list, check_cards


@dataclass(frozen=True)
class KlondikeVariant(Variant):
    draw: int

    state_size = rules.STATE_SIZE
    fields = ("stock", "stock-seen", "waste", "foundations", *PILE_NAMES[:COLUMNS])
    formats = FORMATS
    hides_cards = True
    largest_count = rules.MAX_TALON

    def rules(self, *, direct: bool = True, thoughtful: bool = False) -> Klondike:
        return Klondike(self.draw, int(direct), int(thoughtful))

    def move_actions(self, rules: Klondike) -> int:
        return actions.DIRECT_SLOTS * DECK if rules.direct else actions.DRAW_ACTION + 1

    def observation_shapes(self) -> dict[str, tuple[int, ...]]:
        return dict(observation.SHAPES)

    def read(self, fields: Mapping[str, Field]) -> Array:
        stock, waste = fields["stock"].cards(seen=False), fields["waste"].cards()
        tops = fields["foundations"].tops()
        built = [card for top in tops.values() for card in range(suit(top), top + 1, 4)]
        columns = {fields[name]: _read_column(fields[name]) for name in PILE_NAMES[:COLUMNS]}
        check_cards(
            [(fields["stock"], stock), (fields["waste"], waste), (fields["foundations"], built)]
            + [(field, down + up) for field, (down, up) in columns.items()],
            decks=1,
        )
        talon = waste + stock
        if len(talon) > rules.MAX_TALON:
            raise fields["stock"].error(f"stock and waste hold {len(talon)} cards; 24 are dealt")
        if sum(len(down) for down, _ in columns.values()) > rules.DEALT_FACE_DOWN:
            raise PositionError("the columns hold more face-down cards than the 21 that are dealt")

        state = np.zeros(self.state_size, np.int8)
        state[rules.TALON : rules.TALON + len(talon)] = talon
        state[rules.TALON_SIZE], state[rules.WASTE_SIZE] = len(talon), len(waste)
        seen = fields["stock-seen"]
        state[rules.STOCK_SEEN] = not seen.line or seen.flag() or not stock
        for pile, top in tops.items():
            state[rules.BUILT + pile] = rank(top) + 1
        for column, (down, up) in enumerate(columns.values()):
            _check_run(fields[PILE_NAMES[column]], up)
            height = len(down + up)
            state[rules.place(column, 0) : rules.place(column, height)] = down + up
            state[rules.HEIGHT + column], state[rules.FACE_DOWN + column] = height, len(down)
        return state

    def write(self, state: Array) -> dict[str, str]:
        stock, waste, *others = self.piles(state)
        fields = {"stock": card_list(reversed(stock.cards))}
        if not state[rules.STOCK_SEEN]:
            fields["stock-seen"] = "no"
        fields["waste"] = card_list(waste.cards)
        fields["foundations"] = card_list(pile.cards[-1] for pile in others[:4] if pile.cards)
        for pile in others[4:]:
            down, up = pile.cards[: pile.face_down], pile.cards[pile.face_down :]
            fields[pile.name] = f"{card_list(down)} | {card_list(up)}" if down else card_list(up)
        return fields

    def piles(self, state: Array) -> list[Pile]:
        values = state.tolist()
        talon = values[rules.TALON : rules.TALON + values[rules.TALON_SIZE]]
        waste, stock = talon[: values[rules.WASTE_SIZE]], talon[values[rules.WASTE_SIZE] :]
        piles = [
            Pile("stock", "stock", stock[::-1], face_down=len(stock)),
            Pile("waste", "w", waste, fanned=self.draw),
        ]
        for pile in range(4):
            cards = [card_of(built, pile) for built in range(values[rules.BUILT + pile])]
            piles.append(Pile("foundation", "f", cards, suit=pile))
        for column in range(COLUMNS):
            start, height = rules.place(column, 0), values[rules.HEIGHT + column]
            cards = values[start : start + height]
            piles.append(
                Pile("column", PILE_NAMES[column], cards, values[rules.FACE_DOWN + column])
            )
        return piles

    def why_illegal(self, state: Array, move: int) -> str:
        if move == DRAW:
            return "the stock and the waste are both empty"
        card, source, target = unpack(move)
        name = card_name(card)
        for pile in source, target:
            if pile >= COLUMNS and pile not in (WASTE, FOUNDATION):
                return f"Klondike has no pile {PILE_NAMES[pile]}"
        if target in (WASTE, source):
            return f"a card cannot move from {PILE_NAMES[source]} to {PILE_NAMES[target]}"
        piles = {pile.name: pile for pile in self.piles(state) if pile.suit in (None, suit(card))}
        origin, destination = piles[PILE_NAMES[source]], piles[PILE_NAMES[target]]
        if card not in origin.cards[origin.face_down :]:
            return f"{name} is not face up in {origin.name}"
        if card != origin.cards[-1] and (source >= COLUMNS or target == FOUNDATION):
            return f"{name} is covered by {card_name(origin.cards[-1])}"
        if target == FOUNDATION:
            return f"its foundation needs {card_name(card_of(len(destination.cards), suit(card)))}"
        if not destination.cards:
            return "only a King goes into an empty column"
        return (
            f"{name} is not one rank below {card_name(destination.cards[-1])} in the other colour"
        )


def _read_column(field: Field) -> tuple[list[int], list[int]]:
    """A column's face-down and face-up cards."""
    if field.value.count("|") > 1:
        raise field.error("a column has one | at most")
    down_text, bar, up_text = field.value.rpartition("|")
    if not bar and "?" in up_text:
        raise field.error("put | between the face-down cards and the face-up ones")
    down, up = field.cards(down_text, seen=False), field.cards(up_text)
    if down and not up:
        raise field.error("a column's last card is always face up, so it goes after the |")
    if len(down) > rules.MAX_FACE_DOWN:
        raise field.error(f"{len(down)} cards are face down; no column is dealt more than 6")
    return down, up


def _check_run(field: Field, run: list[int]) -> None:
    for parent, card in pairwise(run):
        if not rules.fits_on(card, parent):
            raise field.error(f"broken run: {card_name(card)} cannot lie on {card_name(parent)}")
