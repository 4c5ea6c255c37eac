"""Views whose stock is unseen. The searches need it, so they are run on guesses of it."""

import numpy as np

from solitaire_agents.games.toolkit import Toolkit
from solitaire_agents.reviews.history import seed_of
from solitaire_agents.search.lookahead import Lookahead
from solitaire_env.compiler import Array, append, copy_into, jit, local_array
from solitaire_env.core import operations, unseen
from solitaire_env.core.cards import MAX_CARDS, UNKNOWN
from solitaire_env.core.operations import Rules

GUESSES = 32
_POSITIONS_A_GUESS = 60


def limits_for_guesses(limits: Lookahead) -> Lookahead:
    return limits._replace(positions=min(limits.positions, _POSITIONS_A_GUESS))


def guess_orders(toolkit: Toolkit, view: Array) -> Array:
    """Random orders of the unseen cards, a row for each guess and a column for each blank."""
    cards = np.empty(MAX_CARDS, np.int64)
    cards = cards[: _list_unseen(toolkit.variant.rules(), view, cards)]
    return np.random.default_rng(seed_of(view)).permuted(np.tile(cards, (GUESSES, 1)), axis=1)


def guessed_views(toolkit: Toolkit, view: Array, orders: Array) -> Array:
    """The view after a look at the stock, for each order."""
    views = np.empty((len(orders), len(view)), np.int8)
    _deal_and_look(toolkit.variant.rules(), view, np.ascontiguousarray(orders), views)
    return views


def corrected_orders(toolkit: Toolkit, orders: Array, blank: Array, shown: Array) -> Array:
    """The orders for the view `shown`, which is `blank` with some cards turned.

    Each changes only by a swap, so that their mean chance moves with the cards and not with noise.
    """
    places = np.empty(MAX_CARDS, np.int64)
    cards = shown[places[: _list_blanks(toolkit.variant.rules(), blank, places)]]
    orders, rows = orders.copy(), np.arange(len(orders))
    for column in np.flatnonzero(cards != UNKNOWN):
        guessed_at = np.argmax(orders == cards[column], axis=1)
        orders[rows, guessed_at] = orders[:, column]
        orders[:, column] = UNKNOWN
    return orders[:, cards == UNKNOWN]


@jit
def _list_unseen(rules: Rules, view: Array, cards: Array) -> int:
    return unseen.list_unseen(rules, view, cards)


@jit
def _list_blanks(rules: Rules, view: Array, places: Array) -> int:
    count = 0
    for place in places[: operations.list_places(rules, view, places)]:
        if view[place] == UNKNOWN:
            count = append(places, count, place)
    return count


@jit
def _deal_and_look(rules: Rules, view: Array, orders: Array, views: Array) -> None:
    places = local_array(MAX_CARDS, np.int64)
    count = _list_blanks(rules, view, places)
    for row in range(len(views)):
        copy_into(views[row], view)
        for index in range(count):
            views[row, places[index]] = orders[row, index]
        operations.look_at_stock(rules, views[row])
        operations.hide_unseen(rules, views[row])
