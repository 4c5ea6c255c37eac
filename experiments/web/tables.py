"""From a request to its game. The server keeps none, so a restart loses nothing."""

import secrets

from solitaire_env import Game, SolitaireError
from solitaire_env.core.deals import SPLITS
from solitaire_env.records import Record, read_record, to_record
from solitaire_experiments.deals.picking import winnable_deals
from solitaire_experiments.web import schemas
from solitaire_experiments.web.board import board_of
from solitaire_experiments.web.limits import MAX_MOVES
from solitaire_experiments.web.schemas import DealRequest, Dealt, Pick, Table


def start(request: DealRequest) -> Dealt:
    number = _pick_number(request.game, request.pick) if request.pick else request.number
    opened = _opening(request.game, number, request.text)
    return Dealt(
        game=opened.game.name,
        number=number,
        record_number=_true_number(opened),
        pick=request.pick,
        moves=list(opened.game.moves),
        board=board_of(opened.game),
    )


def game_on(table: Table) -> Game:
    # `moves` begins with those of an opened record, which the player may since have undone.
    game = _opening(table.game, table.number, table.text).game.restarted()
    game.play_all(table.moves)
    return game


def record_of(table: Table) -> schemas.Record:
    number = table.number
    if number is None:
        number = _true_number(_opening(table.game, None, table.text))
    return schemas.Record(**to_record(game_on(table)), number=number)


def _opening(name: str, number: int | None, text: str | None) -> Record:
    if number is not None:
        return Record(Game.deal(name, number))
    record = read_record(text or "", default=name)
    if len(record.game.moves) > MAX_MOVES:
        raise SolitaireError(f"the record has more than the limit of {MAX_MOVES:,} moves")
    return record


def _true_number(record: Record) -> int | None:
    """The record's number, unless it is the user's own and deals other cards."""
    if record.number is None:
        return None
    start, dealt = record.game.restarted(), Game.deal(record.game.name, record.number)
    piles = start.variant.piles
    return record.number if piles(start.state()) == piles(dealt.state()) else None


def _pick_number(name: str, pick: Pick) -> int:
    """A test deal: those have short numbers, and no shipped player has trained on them."""
    if pick == "any":
        return secrets.choice(SPLITS["test"])
    return next(winnable_deals(name, None if pick == "winnable" else pick, None, "test", None))[0]
