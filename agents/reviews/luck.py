"""The luck of the cards: the chance with what came, less its mean over all that could have come.

However wrong the chances are, and however a fair player plays, such a difference averages zero.
"""

import numpy as np

from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.players.searching import SearchingPlayer
from solitaire_agents.reviews.appraiser import chances_of
from solitaire_agents.reviews.history import History, seed_of
from solitaire_agents.search.lookahead import Lookahead
from solitaire_env.compiler import Array, copy_into, jit, local_array, wide
from solitaire_env.core import operations, unseen
from solitaire_env.core.cards import MAX_CARDS
from solitaire_env.core.operations import Rules
from solitaire_env.core.rng import new_generator, shuffle

_MOST_ALTERNATIVES = 32
_CARDS_TWICE = 2 * MAX_CARDS


def luck_of_turns(
    player: SearchingPlayer, limits: Lookahead, history: History, turns: Array
) -> Array:
    """The luck of the moves with these indexes, each of which shows a card."""
    rules, views = TOOLKITS[player.game].variant.rules(), history.views
    others = np.empty((len(turns) * _MOST_ALTERNATIVES, views.shape[1]), np.int8)
    bounds, generator = np.zeros(len(turns) + 1, np.int64), new_generator(seed_of(views[0]))
    _list_alternatives(rules, views[turns], history.moves[turns], generator, others, bounds)
    chances = chances_of(player, limits, np.concatenate([others[: bounds[-1]], views[turns + 1]]))
    could_have, came = np.split(chances, [bounds[-1]])
    return np.asarray(came - np.add.reduceat(could_have, bounds[:-1]) / np.diff(bounds))


@jit
def _list_alternatives(
    rules: Rules, views: Array, moves: Array, generator: Array, others: Array, bounds: Array
) -> None:
    """List the views that each move could have led to, all equally likely.

    They turn up a shuffle of the unseen cards, starting from each card in turn. That is every
    outcome where one card is turned, and a fair sample where there are too many.
    """
    cards = local_array(_CARDS_TWICE, np.int64)
    for turn in range(len(views)):
        count = unseen.list_unseen(rules, views[turn], cards)
        shuffle(cards[:count], generator)
        copy_into(cards[count:], cards[:count])
        bounds[turn + 1] = bounds[turn] + min(count, _MOST_ALTERNATIVES)
        for first in range(bounds[turn + 1] - bounds[turn]):
            other = others[bounds[turn] + first]
            copy_into(other, views[turn])
            operations.play(rules, other, wide(moves[turn]))
            unseen.turn_up(rules, other, cards[first:])
