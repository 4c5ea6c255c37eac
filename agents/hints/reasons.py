"""Why a hint is given, in plain words and as a code for translation."""

from collections.abc import Sequence
from typing import Any

from solitaire_env import Game, IllegalMoveError, Move
from solitaire_env.core.cards import card_name, parse_card, rank, suit
from solitaire_env.core.moves import WASTE, unpack

SENTENCES = {
    "won": "The game is won.",
    "proved_lost": "Nothing useful is left: this game is lost, however any unseen cards lie.",
    "found_nothing": "Nothing useful is left that the search could find, though no loss is proved.",
    "look_at_stock": "Draw, to look through the stock before deciding.",
    "turn_card": "Move the {card}, to turn a face-down card in column {column}.",
    "build_low": "Send the {card} up: an Ace or a 2 is of no use in the columns.",
    "build": "Send the {card} up",
    "draw_for_card": "Draw, to reach the {card}",
    "take_back": "Take the {card} back from its foundation",
    "empty_column": "Move the {card} to empty column {source}",
    "fill_column": "Put the {card} in the empty column {target}",
    "place": "Put the {card} on the {parent}",
}
GOALS = {
    "win": ": it is part of a line that wins.",
    "turn": ", on the way to turning a face-down card in column {column}.",
    "build": ", on the way to building more cards.",
    "none": ".",
}
_RANKS = ("Ace", *map(str, range(2, 11)), "Jack", "Queen", "King")
_SUITS = ("clubs", "diamonds", "hearts", "spades")


class Reason(str):
    """An English sentence, with the `code` and `arguments` that it was made from."""

    code: str
    arguments: dict[str, Any]

    def __new__(cls, code: str, arguments: dict[str, Any] | None = None) -> "Reason":
        arguments = arguments or {}
        words = arguments | {
            key: _spoken(arguments[key]) for key in ("card", "parent") if key in arguments
        }
        sentence = SENTENCES[code] + GOALS.get(arguments.get("goal", ""), "")
        reason = super().__new__(cls, sentence.format(**words))
        reason.code, reason.arguments = code, arguments
        return reason

    def __getnewargs__(self) -> tuple[str, dict[str, Any]]:  # type: ignore[override]
        return self.code, self.arguments


def _spoken(name: str) -> str:
    card = parse_card(name)
    return f"{_RANKS[rank(card)]} of {_SUITS[suit(card)]}"


def explain(seen: Game, plan: Sequence[Move]) -> Reason:
    """The reason for a plan's first move. `seen` is the game as its player sees it."""
    goal = _goal(seen, plan)
    move = next((move for move in plan if move.card), None)
    if move is None:
        return Reason("look_at_stock")
    card, source, target = unpack(move.code)
    arguments = {"card": move.card, **goal}
    if plan[0].card is None:
        return Reason("draw_for_card", arguments)
    if goal["goal"] == "turn" and len(plan) == 1:
        return Reason("turn_card", {"card": move.card, "column": goal["column"]})
    if target > WASTE:
        is_low = move.target == "f" and rank(card) < 2
        return Reason("build_low", {"card": move.card}) if is_low else Reason("build", arguments)
    if source > WASTE:
        return Reason("take_back", arguments)
    columns = [pile.cards for pile in seen.variant.piles(seen.state()) if pile.kind == "column"]
    if not columns[target]:
        return Reason("fill_column", arguments | {"target": target + 1})
    if source < WASTE and columns[source][0] == card and columns[source].count(card) == 1:
        return Reason("empty_column", arguments | {"source": source + 1})
    return Reason("place", arguments | {"parent": card_name(columns[target][-1])})


def _goal(seen: Game, plan: Sequence[Move]) -> dict[str, Any]:
    game = seen.copy()
    game.play_all(plan[:-1])
    try:
        game.play(plan[-1])
    except IllegalMoveError:  # The plan is legal, so it ends by turning an unseen card.
        if plan[-1].card:
            return {"goal": "turn", "column": unpack(plan[-1].code)[1] + 1}
        return {"goal": "none"}
    return {"goal": "win" if game.won else "build" if len(plan) > 1 else "none"}
