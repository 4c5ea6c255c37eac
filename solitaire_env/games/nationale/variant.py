"""Nationale as Python sees it: position text, piles, and why a move is refused."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from solitaire_env.compiler import Array
from solitaire_env.core.cards import card_name, card_of, suit
from solitaire_env.core.moves import ACE_PILE, DRAW, KING_PILE, PILE_NAMES, unpack
from solitaire_env.games.nationale import actions, observation, rules
from solitaire_env.games.nationale.rules import COLUMNS, ORIGINS, Nationale
from solitaire_env.games.variant import Pile, Variant
from solitaire_env.text.fields import Field, card_list, check_cards

_FOUNDATION_KEYS = {ACE_PILE: "aces", KING_PILE: "kings"}


def _foundation(pile: int, pile_suit: int, built: int) -> list[int]:
    ranks = range(13) if pile == ACE_PILE else range(12, -1, -1)
    return [card_of(rank, pile_suit) for rank in ranks[:built]]


@dataclass(frozen=True)
class NationaleVariant(Variant):
    state_size = rules.STATE_SIZE
    fields = (*_FOUNDATION_KEYS.values(), *PILE_NAMES[:COLUMNS])
    hides_cards = False
    largest_count = rules.CARDS

    def rules(self, *, direct: bool = True, thoughtful: bool = False) -> Nationale:
        return Nationale(int(direct))

    def move_actions(self, rules: Nationale) -> int:
        return ORIGINS * actions.TARGETS

    def observation_shapes(self) -> dict[str, tuple[int, ...]]:
        return dict(observation.SHAPES)

    def read(self, fields: Mapping[str, Field]) -> Array:
        state = np.zeros(self.state_size, np.int8)
        piles = []
        for pile, key in _FOUNDATION_KEYS.items():
            for pile_suit, top in fields[key].tops().items():
                built = rules.turn_on(pile, top) + 1
                state[rules.built_field(pile, pile_suit)] = built
                piles.append((fields[key], _foundation(pile, pile_suit, built)))
        columns = [(fields[name], _read_column(fields[name])) for name in PILE_NAMES[:COLUMNS]]
        check_cards(piles + columns, decks=2)
        cards = [card for _, column in columns for card in column]
        state[: len(cards)] = cards
        ends = list(accumulate(len(column) for _, column in columns))
        state[rules.BOUNDS + 1 : rules.BOUNDS + 1 + COLUMNS] = ends
        return state

    def write(self, state: Array) -> dict[str, str]:
        piles = self.piles(state)
        fields = {
            key: card_list(p.cards[-1] for p in piles if p.name == PILE_NAMES[pile] and p.cards)
            for pile, key in _FOUNDATION_KEYS.items()
        }
        return fields | {p.name: card_list(p.cards) for p in piles if p.kind == "column"}

    def piles(self, state: Array) -> list[Pile]:
        values = state.tolist()
        piles = []
        for pile in _FOUNDATION_KEYS:
            for pile_suit in range(4):
                cards = _foundation(pile, pile_suit, values[rules.built_field(pile, pile_suit)])
                piles.append(Pile("foundation", PILE_NAMES[pile], cards, suit=pile_suit))
        for column in range(COLUMNS):
            cards = values[values[rules.BOUNDS + column] : values[rules.BOUNDS + column + 1]]
            piles.append(Pile("column", PILE_NAMES[column], cards))
        return piles

    def why_illegal(self, state: Array, move: int) -> str:
        if move == DRAW:
            return "Nationale has no stock"
        card, source, target = unpack(move)
        name = card_name(card)
        for pile in source, target:
            if COLUMNS <= pile < ACE_PILE:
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


def _read_column(field: Field) -> list[int]:
    if "|" in field.value:
        raise field.error("Nationale has no face-down cards, so its columns have no |")
    return field.cards()
