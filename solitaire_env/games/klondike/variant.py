"""Klondike as Python sees it: its table, its piles, and why a move is refused."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from solitaire_env.compiler import Array
from solitaire_env.core.cards import DECK, card_name, card_of, suit
from solitaire_env.core.moves import DRAW, unpack
from solitaire_env.core.piles import FOUNDATION, PILE_NAMES, WASTE
from solitaire_env.errors import PositionError
from solitaire_env.games import table
from solitaire_env.games.klondike import actions, observation, rules
from solitaire_env.games.klondike.formats import FORMATS
from solitaire_env.games.klondike.rules import COLUMNS, Klondike
from solitaire_env.games.table import Pile, Table
from solitaire_env.games.variant import Variant
from solitaire_env.text.fields import Field


@cache
def _table(draw: int) -> Table:
    drawn = "one card" if draw == 1 else "three cards"
    return Table(
        rules=(
            "Move all the cards to the four foundations, each rising in suit from Ace to King.",
            "Columns fall in alternating colours. Any face-up card moves with the cards on it.",
            "Only a King goes into an empty column.",
            f"Draw {drawn} at a time from the stock. The waste's top card plays.",
            "Turn the waste over as often as you like. A foundation's top card may come back.",
        ),
        piles=(
            table.stock(0),
            table.waste(1, draw),
            *table.foundations(3),
            *table.columns(COLUMNS),
        ),
        deck=table.deck(),
        draw="to_waste",
        max_face_down=rules.MAX_FACE_DOWN,
        max_legal_moves=4 * COLUMNS + 4 + 1,  # Four cards for a column, four that go up, a draw.
        max_action_moves=rules.MAX_TALON + 1,
    )


@dataclass(frozen=True)
class KlondikeVariant(Variant):
    draw: int

    state_size = rules.STATE_SIZE
    fields = ("stock", "stock-seen", "waste", "foundations", *PILE_NAMES[:COLUMNS])
    formats = FORMATS
    hides_cards = True
    largest_count = rules.MAX_TALON

    @property
    def table(self) -> Table:
        return _table(self.draw)

    def rules(self, *, direct: bool = True, thoughtful: bool = False) -> Klondike:
        return Klondike(self.draw, int(direct), int(thoughtful))

    def move_actions(self, rules: Klondike) -> int:
        return actions.DIRECT_SLOTS * DECK if rules.direct else actions.DRAW_ACTION + 1

    def observation_shapes(self) -> dict[str, tuple[int, ...]]:
        return dict(observation.SHAPES)

    def state_of(self, piles: list[Pile], fields: Mapping[str, Field]) -> Array:
        stock, waste, foundations, columns = piles[0], piles[1], piles[2:6], piles[6:]
        talon = [*waste.cards, *reversed(stock.cards)]
        if len(talon) > rules.MAX_TALON:
            raise fields["stock"].error(f"stock and waste hold {len(talon)} cards; 24 are dealt")
        if sum(pile.face_down for pile in columns) > rules.DEALT_FACE_DOWN:
            raise PositionError("the columns hold more face-down cards than the 21 that are dealt")

        state = np.zeros(self.state_size, np.int8)
        state[rules.TALON : rules.TALON + len(talon)] = talon
        state[rules.TALON_SIZE], state[rules.WASTE_SIZE] = len(talon), len(waste.cards)
        seen = fields["stock-seen"]
        state[rules.STOCK_SEEN] = not seen.line or seen.flag() or not stock.cards
        state[rules.BUILT : rules.BUILT + 4] = [len(pile.cards) for pile in foundations]
        for column, pile in enumerate(columns):
            _check_run(fields[pile.key], pile.cards[pile.face_down :])
            height = len(pile.cards)
            state[rules.place(column, 0) : rules.place(column, height)] = pile.cards
            state[rules.HEIGHT + column], state[rules.FACE_DOWN + column] = height, pile.face_down
        return state

    def write(self, state: Array) -> dict[str, str]:
        fields = super().write(state)
        if state[rules.STOCK_SEEN]:
            return fields
        return {"stock": fields["stock"], "stock-seen": "no"} | fields

    def piles(self, state: Array) -> list[Pile]:
        values, (stock, waste, *others) = state.tolist(), self.table.piles
        talon = values[rules.TALON : rules.TALON + values[rules.TALON_SIZE]]
        turned, unturned = talon[: values[rules.WASTE_SIZE]], talon[values[rules.WASTE_SIZE] :]
        piles = [stock.holding(unturned[::-1], len(unturned)), waste.holding(turned)]
        for pile_suit, pile in enumerate(others[:4]):
            ranks = range(values[rules.BUILT + pile_suit])
            piles.append(pile.holding([card_of(rank, pile_suit) for rank in ranks]))
        for column, pile in enumerate(others[4:]):
            start, height = rules.place(column, 0), values[rules.HEIGHT + column]
            cards = values[start : start + height]
            piles.append(pile.holding(cards, values[rules.FACE_DOWN + column]))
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


def _check_run(field: Field, run: Sequence[int]) -> None:
    for parent, card in pairwise(run):
        if not rules.fits_on(card, parent):
            raise field.error(f"broken run: {card_name(card)} cannot lie on {card_name(parent)}")
