"""From a request to its game. The server keeps none, so a restart loses nothing."""

import secrets

from solitaire_env import Game, SolitaireError
from solitaire_env.core.deals import SPLITS
from solitaire_env.records import read_record
from solitaire_experiments.deals.picking import winnable_deals
from solitaire_experiments.web.board import board_of
from solitaire_experiments.web.limits import MAX_MOVES
from solitaire_experiments.web.schemas import DealRequest, Dealt, Pick, Table


def start(request: DealRequest) -> Dealt:
    number = _pick_number(request.game, request.pick) if request.pick else request.number
    game = _opening(request.game, number, request.text)
    moves: list[str] = list(game.moves)
    return Dealt(
        game=game.name, number=number, pick=request.pick, moves=moves, board=board_of(game)
    )


def game_on(table: Table) -> Game:
    # `moves` begins with those of an opened record, which the player may since have undone.
    game = _opening(table.game, table.number, table.text).restarted()
    game.play_all(table.moves)
    return game


def _opening(name: str, number: int | None, text: str | None) -> Game:
    if number is not None:
        return Game.deal(name, number)
    game = read_record(text or "", default=name).game
    if len(game.moves) > MAX_MOVES:
        raise SolitaireError(f"the record has more than the limit of {MAX_MOVES:,} moves")
    return game


def _pick_number(name: str, pick: Pick) -> int:
    """A test deal: those have short numbers, and no shipped player has trained on them."""
    if pick == "any":
        return secrets.choice(SPLITS["test"])
    return next(winnable_deals(name, None if pick == "winnable" else pick, None, "test", None))[0]
