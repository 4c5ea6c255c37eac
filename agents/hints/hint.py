"""Hints: the next move, the plan that it belongs to, and why."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solitaire_agents.agent import Agent, Line
from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.hints.advisers import Advice, Adviser, Source, adviser_for, hasty_advice
from solitaire_agents.hints.reasons import Reason, explain
from solitaire_agents.search.budget import OutOfTime
from solitaire_env import GAMES, Game, Move
from solitaire_env.compiler import Array, copy_into, jit, wide
from solitaire_env.core import operations
from solitaire_env.core.cards import card_name, parse_card
from solitaire_env.core.moves import WASTE, encode_all, unpack
from solitaire_env.core.operations import Rules
from solitaire_env.game import check_is_game

PolicyChoice = str | Path | Agent | None


@dataclass(frozen=True)
class Option:
    """One of the best few moves, with its plan and, where the policy has one, its chance."""

    move: Move
    plan: tuple[Move, ...]
    chance: float | None


@dataclass(frozen=True)
class Hint:
    options: tuple[Option, ...]
    """Best first. Empty when the game is won, or nothing useful is left."""
    source: Source
    reason: Reason
    proved_lost: bool = False
    """No play wins, however the unseen cards lie."""
    fallback: str | None = None
    """Why the policy did not give this hint."""

    @property
    def move(self) -> Move | None:
        return self.options[0].move if self.options else None

    @property
    def plan(self) -> tuple[Move, ...]:
        return self.options[0].plan if self.options else ()

    @property
    def chance(self) -> float | None:
        """The estimated chance of winning by following hints from here."""
        return self.options[0].chance if self.options else None

    def to_json(self) -> dict[str, Any]:
        return {
            "move": self.move,
            "plan": list(self.plan),
            "source": self.source,
            "reason": str(self.reason),
            "reason_code": self.reason.code,
            "reason_arguments": self.reason.arguments,
            "chance": self.chance,
            "options": [
                {"move": option.move, "plan": list(option.plan), "chance": option.chance}
                for option in self.options
            ],
            "proved_lost": self.proved_lost,
            "fallback": self.fallback,
        }


def hint(game: Game, policy: PolicyChoice = None) -> Hint:
    """Advise from what the player has seen, going on with the plan that the latest moves began.

    `policy` is an agent, its name or its file; by default, the shipped `value` player. Where it
    cannot serve the heuristic does, and `fallback` says why. Threads may call this at once.
    """
    check_is_game(game)
    if game.won:
        return Hint((), "solver", Reason("won"))
    try:
        advice = _current_advice(game, adviser_for(game.name, policy))
    except OutOfTime:
        advice = hasty_advice(game)
    options: dict[Move, Option] = {}
    for moves, chance in advice.lines:
        # Many plans begin with draws, so they are told apart by the first card that moves.
        first_card_move = next((move for move in moves if move.card), moves[0])
        options.setdefault(first_card_move, Option(moves[0], moves, chance))
    if options:
        reason = explain(Game(game.variant, game.view()), advice.lines[0].moves)
    else:
        reason = Reason("proved_lost" if advice.proved_lost else "found_nothing")
    return Hint(tuple(options.values()), advice.source, reason, advice.proved_lost, advice.fallback)


def _current_advice(game: Game, adviser: Adviser) -> Advice:
    """Retrace the advice since the last unseen card was turned, to find the plan now under way.

    Planning afresh after every move could go round in circles. A move that the player chose
    alone does call for a new plan, but each costs a search. So after the first few such detours
    we skip to the roundest move number that is left. While hints are followed, the stretches
    between round numbers double, so one is soon long enough to finish its plan.
    """
    moves, past = game.moves, game.restarted()
    first = _last_turn(game.variant.rules(), past.state(), past.state(), encode_all(moves))
    past.play_all(moves[:first])
    moves, start, detours = moves[first:], 0, 0
    while True:
        advice = adviser.advise(past.view())
        since = moves[start:]
        if not since:
            return advice
        plan = advice.lines[0].moves if advice.lines else ()
        followed = _shared_length(plan, since)
        if followed == len(since) < len(plan):
            lines = [line for line in advice.lines if line.moves[:followed] == since]
            rests = [Line(line.moves[followed:], line.chance) for line in lines]
            return advice._replace(lines=[rest for rest in rests if rest.moves])
        resume = start + followed
        if not 0 < followed == len(plan):
            detours += 1
            is_traced = detours <= TOOLKITS[game.name].detours_traced
            resume = resume + 1 if is_traced else _roundest(resume + 1, len(moves))
        past.play_all(moves[start:resume])
        start = resume


def _shared_length(one: tuple[Move, ...], other: tuple[Move, ...]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _roundest(low: int, high: int) -> int:
    """The number from `low` to `high` that ends in the most binary zeros."""
    while high & high - 1 >= low:
        high &= high - 1
    return high


@jit
def _last_turn(rules: Rules, state: Array, view: Array, moves: Array) -> int:
    """How many of the moves had been played when the last unseen card was turned."""
    played = 0
    for index in range(len(moves)):
        copy_into(view, state)
        operations.hide_unseen(rules, view)
        if operations.turns_unknown(rules, view, wide(moves[index])):
            played = index + 1
        operations.play(rules, state, wide(moves[index]))
    return played


def best_place(
    game: Game, card: str, source: str | None = None, policy: PolicyChoice = None
) -> Move | None:
    """The best legal move of a card, for tap-to-move. `source` tells two copies apart."""
    check_is_game(game)
    name = card_name(parse_card(card))
    moves = [m for m in game.legal_moves() if m.card == name and source in (None, m.source)]
    if len(moves) < 2:
        return moves[0] if moves else None
    for option in hint(game, policy).options:
        for move in option.plan:
            if move.card == name:  # Later moves of the card may count on this one.
                if move in moves:
                    return move
                break
    empty = {pile.name for pile in game.variant.piles(game.state()) if not pile.cards}
    return max(moves, key=lambda move: (unpack(move.code)[2] > WASTE, move.target not in empty))


def warm_up(*games: str, policy: PolicyChoice = None) -> None:
    """Load and compile all that hints need for these games, or for every game."""
    for name in games or GAMES:
        game = Game.deal(name, 2_000_000)
        hint(game, policy)
        game.look_at_stock()
        hint(game, policy)
        hint(game, "heuristic")  # It also runs the solver, which the policy may never have needed.
