"""Reviewing a game with hidden cards, by the value network's lookahead.

The turned cards cut a game into stretches that have no chance in them. Within a stretch a view is
worth at least as much as any later one, since the player found the way there. So the parts of a
good plan cost nothing, even where the lookahead would not have found it.
"""

from collections import Counter
from itertools import islice, pairwise

import numpy as np

from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.players.searching import SearchingPlayer
from solitaire_agents.reviews import guesses
from solitaire_agents.reviews.appraiser import chances_of
from solitaire_agents.reviews.history import History, history_of
from solitaire_agents.reviews.luck import luck_of_turns
from solitaire_agents.reviews.report import Review, ReviewedMove
from solitaire_agents.search.budget import check_cutoff
from solitaire_agents.search.lookahead import Lookahead
from solitaire_env import Game, Move
from solitaire_env.compiler import Array
from solitaire_env.core import operations
from solitaire_env.core.cards import UNKNOWN, card_name
from solitaire_env.core.moves import encode_all

LEAST_LOSS = 0.005

# These bound the work on a long record.
_MOST_VIEWS = 400
_MOST_GUESSED_VIEWS = 80
_MOST_GUESSED_DECISIONS = 20
_MOST_SECOND_LOOKS = 60


def review_by_value(game: Game, player: SearchingPlayer) -> Review:
    history = history_of(game)
    judge = _Judge(player, history)
    chances, kept = judge.chances_along()
    mistakes, luck = judge.mistakes(chances - kept), judge.luck()
    shown, moves = chances.round(4).tolist(), []
    for index, move in enumerate(game.moves):
        loss, plan = mistakes.get(index, (0.0, ()))
        cards = judge.cards_shown(index) if index in luck else ()
        figures = round(loss, 4), plan, cards, round(luck.get(index, 0.0), 4)
        moves.append(ReviewedMove(move, shown[index], shown[index + 1], *figures))
    return Review(game.name, game.won, shown[0], tuple(moves))


class _Judge:
    """Indexes count the history's views, and a move has the index of the view before it."""

    def __init__(self, player: SearchingPlayer, history: History) -> None:
        assert isinstance(player.limits, Lookahead)
        self._player, self._limits, self._toolkit = player, player.limits, TOOLKITS[player.game]
        self._history, self._views = history, history.views
        self._turns = np.flatnonzero(history.turns)
        self._starts = [0, *(self._turns + 1).tolist()]
        self._stretches = list(pairwise([*self._starts, len(self._views)]))
        # The views before `_seen_from` lack part of the stock. Each such stretch has its guesses.
        self._seen_from, self._orders = 0, [guesses.guess_orders(self._toolkit, self._views[0])]
        for start, end in self._stretches:
            if not self._toolkit.opening(self._views[start]):
                break
            self._seen_from = end
            if end < len(self._views):
                turn = self._orders[-1], self._blank_after(end - 1), self._views[end]
                self._orders.append(guesses.corrected_orders(self._toolkit, *turn))

    def chances_along(self) -> tuple[Array, Array]:
        """The chance at each view, and what was left of it after the move but before its cards."""
        count, seen_from = len(self._views), self._seen_from
        own, is_rated = np.zeros(count), np.zeros(count, np.bool_)
        after_turn = np.zeros(count)
        after_turn[self._turns] = self._chances(self._turns, self._history.moves[self._turns])
        # A long record is sampled, and then bisected wherever its chance falls.
        waiting = np.r_[
            : seen_from : seen_from // _MOST_GUESSED_VIEWS + 1,
            seen_from : count : count // _MOST_VIEWS + 1,
            self._turns,
            self._starts,
            count - 1,
        ]
        while len(waiting):
            own[waiting], is_rated[waiting] = self._chances(waiting), True
            chances = self._with_hindsight(np.maximum(own, after_turn))
            rated = np.flatnonzero(is_rated)
            falls = (np.diff(chances[rated]) <= -LEAST_LOSS) & (np.diff(rated) > 1)
            waiting = (rated[:-1][falls] + rated[1:][falls]) // 2
        self._look_again_at_dead_ends(chances)
        kept = np.append(chances[1:], chances[-1])
        kept[self._turns] = after_turn[self._turns]
        return chances, kept

    def _with_hindsight(self, chances: Array) -> Array:
        for start, end in self._stretches:
            chances[start:end] = np.maximum.accumulate(chances[start:end][::-1])[::-1]
        return chances

    def _look_again_at_dead_ends(self, chances: Array) -> None:
        """The lookahead may run out of room where the player's last resort still finds a way."""
        later = range(max(self._seen_from, 1), len(chances))
        dead_ends = (index for index in later if chances[index] == 0 < chances[index - 1])
        for index in islice(dead_ends, _MOST_SECOND_LOOKS):
            if self._player.lines(self._views[index]):
                seen = Game.from_state(self._player.game, self._views[index])
                chances[index] = chances[index - 1] if seen.has_unknown_cards else 1.0

    def mistakes(self, falls: Array) -> dict[int, tuple[float, tuple[Move, ...]]]:
        """The loss and the better plan of each move after which the chance fell."""
        suspects = sorted(np.flatnonzero(falls >= LEAST_LOSS).tolist(), key=lambda at: -falls[at])
        unseen = [index for index in suspects if index < self._seen_from]
        found = {index: self._guessed_mistake(index) for index in unseen[:_MOST_GUESSED_DECISIONS]}
        for index in suspects:
            if index >= self._seen_from:
                check_cutoff()
                found[index] = float(falls[index]), tuple(self._player.plan(self._views[index]))
        return {
            index: (min(loss, float(falls[index])), plan)
            for index, (loss, plan) in found.items()
            if loss >= LEAST_LOSS and plan and plan[0].code != self._history.moves[index]
        }

    def _guessed_mistake(self, index: int) -> tuple[float, tuple[Move, ...]]:
        """Compare moves by their means over the guesses, since the player had to choose blind.

        Two standard errors come off, lest the guesses' own luck be called a mistake.
        """
        view, played = self._views[index], self._history.moves[index]
        if self._toolkit.opening(view)[0].code == played:
            return 0.0, ()
        legal = Game.from_state(self._player.game, view).legal_moves()
        codes = encode_all(legal)
        rated = np.array([self._by_guess(view, self._orders_at(index), code) for code in codes])
        gains = rated - rated[codes == played]
        sure = gains.mean(axis=1) - 2 * gains.std(axis=1, ddof=1) / np.sqrt(gains.shape[1])
        return float(sure.max()), (legal[int(sure.argmax())],)

    def luck(self) -> dict[int, float]:
        """For each move that showed a card."""
        unseen, seen = np.split(self._turns, [np.searchsorted(self._turns, self._seen_from)])
        found = luck_of_turns(self._player, self._limits, self._history, seen)
        luck = dict(zip(seen.tolist(), found.tolist(), strict=True))
        for index in unseen.tolist():
            came = self._by_guess(self._views[index + 1], self._orders_at(index + 1))
            could_have = self._by_guess(self._blank_after(index), self._orders_at(index))
            luck[index] = float(came.mean() - could_have.mean())
        return luck

    def cards_shown(self, index: int) -> tuple[str, ...]:
        before, after = (
            Counter(card for pile in self._toolkit.variant.piles(view) for card in pile.cards)
            for view in (self._blank_after(index), self._views[index + 1])
        )
        return tuple(card_name(card) for card in (after - before).elements() if card != UNKNOWN)

    def _chances(self, indexes: Array, moves: Array | None = None) -> Array:
        is_seen, chances = indexes >= self._seen_from, np.empty(len(indexes))
        views, its_moves = self._views[indexes[is_seen]], None if moves is None else moves[is_seen]
        chances[is_seen] = chances_of(self._player, self._limits, views, its_moves)
        for row in np.flatnonzero(~is_seen):
            index, move = indexes[row], None if moves is None else moves[row]
            chances[row] = self._by_guess(self._views[index], self._orders_at(index), move).mean()
        return chances

    def _by_guess(self, view: Array, orders: Array, move: int | None = None) -> Array:
        views = guesses.guessed_views(self._toolkit, view, orders)
        moves = None if move is None else np.full(len(views), move, np.int32)
        return chances_of(self._player, guesses.limits_for_guesses(self._limits), views, moves)

    def _orders_at(self, index: int) -> Array:
        return self._orders[int(np.searchsorted(self._turns, index))]

    def _blank_after(self, index: int) -> Array:
        """The view after a move, with the cards that it turns still unseen."""
        view: Array = self._views[index].copy()
        operations.play(self._toolkit.variant.rules(), view, int(self._history.moves[index]))
        return view
