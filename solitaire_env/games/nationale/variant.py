"""Nationale as Python sees it: its table, its piles, and why a move is refused."""

from dataclasses import dataclass

from solitaire_env.compiler import Array, copy_into, driver, implements
from solitaire_env.core.cards import card_name, card_of, suit
from solitaire_env.core.moves import DRAW, unpack
from solitaire_env.core.piles import ACE_PILE, PILE_NAMES
from solitaire_env.games.arranging import NO_FAULT, Fault, Written, arrange, cards_in
from solitaire_env.games.nationale import actions, observation, rules
from solitaire_env.games.nationale.rules import COLUMNS, FOUNDATIONS, Nationale
from solitaire_env.games.nationale.targets import ORIGINS
from solitaire_env.games.table import Pile, Table, columns, deck, foundations
from solitaire_env.games.variant import Variant

TABLE = Table(
    rules=(
        "Move both decks to the foundations. Ace piles rise in suit, and king piles fall in suit.",
        "Every card is face up, and one card moves at a time.",
        "A card goes on a column's last card of the same suit, one rank above or below.",
        "King and Ace are neighbours in a column, and any card goes into an empty one.",
        "A foundation's top card may come back to a column.",
    ),
    piles=(*foundations(2, "a"), *foundations(6, "k"), *columns(COLUMNS)),
    deck=deck(copies=2),
    max_legal_moves=ORIGINS * actions.TARGETS,
)
_FIRST_COLUMN = 8  # In the table's piles.


def _foundation(pile: int, pile_suit: int, built: int) -> list[int]:
    ranks = range(13) if pile == ACE_PILE else range(12, -1, -1)
    return [card_of(rank, pile_suit) for rank in ranks[:built]]


@dataclass(frozen=True)
class NationaleVariant(Variant):
    state_size = rules.STATE_SIZE
    table = TABLE
    hides_cards = False
    largest_count = rules.CARDS

    def rules(self, *, direct: bool = True, thoughtful: bool = False) -> Nationale:
        return Nationale(int(direct))

    def move_actions(self, rules: Nationale) -> int:
        return ORIGINS * actions.TARGETS

    def observation_shapes(self) -> dict[str, tuple[int, ...]]:
        return dict(observation.SHAPES)

    def piles(self, state: Array) -> list[Pile]:
        values = state.tolist()
        contents = [
            _foundation(pile, pile_suit, values[rules.built_field(pile, pile_suit)])
            for pile in FOUNDATIONS
            for pile_suit in range(4)
        ]
        for column in range(COLUMNS):
            start, end = values[rules.BOUNDS + column : rules.BOUNDS + column + 2]
            contents.append(values[start:end])
        return [pile.holding(cards) for pile, cards in zip(TABLE.piles, contents, strict=True)]

    def why_illegal(self, state: Array, move: int) -> str:
        if move == DRAW:
            return "Nationale has no stock"
        card, source, target = unpack(move)
        name = card_name(card)
        for pile in source, target:
            if pile >= COLUMNS and pile not in FOUNDATIONS:
                return f"Nationale has no pile {PILE_NAMES[pile]}; its foundations are a and k"
        if source == target or min(source, target) >= ACE_PILE:
            return f"a card cannot move from {PILE_NAMES[source]} to {PILE_NAMES[target]}"
        piles = {pile.name: pile for pile in self.piles(state) if pile.suit in (None, suit(card))}
        origin, destination = piles[PILE_NAMES[source]].cards, piles[PILE_NAMES[target]].cards
        if card not in origin:
            return f"{name} is not in {PILE_NAMES[source]}"
        if card != origin[-1]:
            return f"{name} is covered by {card_name(origin[-1])}, and one card moves at a time"
        if target < COLUMNS:
            return f"{name} is not a neighbour in suit of {card_name(destination[-1])}"
        needed = _foundation(target, suit(card), 13)[len(destination) :]
        return f"that foundation needs {card_name(needed[0])}" if needed else "that pile is full"


@implements(arrange, Nationale)
@driver
def _arrange(game: Nationale, written: Written, state: Array) -> Fault:
    copy_into(state[rules.BUILT :], written.sizes[:_FIRST_COLUMN])
    end = 0
    for column in range(COLUMNS):
        cards = cards_in(written, _FIRST_COLUMN + column)
        copy_into(state[end:], cards)
        end += len(cards)
        state[rules.BOUNDS + column + 1] = end
    return NO_FAULT
