"""The cards that a view lacks, in any game and with any number of copies of each."""

import numpy as np

from solitaire_env.compiler import Array, append, copy_into, fill, kernel, local_array, overridable
from solitaire_env.core import operations
from solitaire_env.core.cards import DECK, MAX_CARDS, UNKNOWN
from solitaire_env.core.operations import MAX_STATE_SIZE, Rules
from solitaire_env.core.rng import shuffle


@kernel
def list_unseen(rules: Rules, view: Array, cards: Array) -> int:
    """List the unseen cards in rising order, and return their count."""
    copies, places = local_array(DECK, np.int64), local_array(MAX_CARDS, np.int64)
    fill(copies, 0)
    operations.count_unbuilt(rules, view, copies)
    for place in places[: operations.list_places(rules, view, places)]:
        if view[place] != UNKNOWN:
            copies[view[place]] -= 1
    count = 0
    for card in range(DECK):
        for _ in range(copies[card]):
            count = append(cards, count, card)
    return count


@kernel
def deal_unseen(rules: Rules, view: Array, generator: Array) -> None:
    cards, places = local_array(MAX_CARDS, np.int8), local_array(MAX_CARDS, np.int64)
    count = list_unseen(rules, view, cards)
    shuffle(cards[:count], generator)
    for place in places[: operations.list_places(rules, view, places)]:
        if view[place] == UNKNOWN:
            count -= 1
            view[place] = cards[count]


@overridable
def sample_unseen(rules: Rules, view: Array, generator: Array) -> None:
    """Deal the cards that a view lacks into its `UNKNOWN` places, uniformly at random."""
    deal_unseen(rules, view, generator)


@kernel
def turn_up(rules: Rules, view: Array, cards: Array) -> int:
    """Put `cards` in the `UNKNOWN` places that a move uncovered, and return how many it took."""
    places = local_array(MAX_CARDS, np.int64)
    places = places[: operations.list_places(rules, view, places)]
    # With any card in every unknown place, hiding again leaves just the uncovered ones showing.
    probe = local_array(MAX_STATE_SIZE, np.int8)[: len(view)]
    copy_into(probe, view)
    for place in places:
        probe[place] = 0
    operations.hide_unseen(rules, probe)
    used = 0
    for place in places:
        if view[place] == UNKNOWN and probe[place] != UNKNOWN:
            view[place] = cards[used]
            used += 1
    return used
