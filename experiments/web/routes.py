"""The API's routes. Each is a function of its request alone."""

from fastapi import APIRouter, Request

from solitaire_agents import best_place, hint, solve
from solitaire_env import Game
from solitaire_env.records import from_record, to_record
from solitaire_experiments.web import schemas, tables
from solitaire_experiments.web.board import board_of
from solitaire_experiments.web.limits import HINT_SECONDS, SOLVER_MEMORY, SOLVER_SECONDS, Lane
from solitaire_experiments.web.players import Players


def api_routes(players: Players) -> APIRouter:
    api = APIRouter(prefix="/api", responses=schemas.REFUSALS)
    hints, taps = Lane("hints", 2, HINT_SECONDS), Lane("taps", 2, HINT_SECONDS)
    solves = Lane("solves", 1, SOLVER_SECONDS)

    async def advise(
        client: Request, game: Game, name: str | None, memory: str | None
    ) -> schemas.Hint:
        policy = players.named(name)
        return schemas.Hint(
            **await hints.run(client, lambda: hint(game, policy, memory=memory).to_json())
        )

    @api.post("/hint")
    async def hint_for_position(request: schemas.HintRequest, client: Request) -> schemas.Hint:
        """The best move in a position, after the moves made since. It never peeks."""
        game = from_record(request.model_dump(), request.game)
        return await advise(client, game, request.policy, request.memory)

    @api.get("/setup")
    async def games_and_agents() -> schemas.Setup:
        """The games, and the agents that can play each."""
        return players.setup()

    @api.post("/table/deal")
    async def deal(request: schemas.DealRequest) -> schemas.Dealt:
        """Start a game."""
        return tables.start(request)

    @api.post("/table/board")
    async def board(table: schemas.Table) -> schemas.Board:
        """The board after these moves. To move, add one; to undo, leave the last one off."""
        return board_of(tables.game_on(table))

    @api.post("/table/hint")
    async def hint_for_table(request: schemas.TableHintRequest, client: Request) -> schemas.Hint:
        """The best move on this table."""
        return await advise(client, tables.game_on(request), request.policy, request.memory)

    @api.post("/table/place")
    async def place(request: schemas.PlaceRequest, client: Request) -> schemas.Place:
        """The best move of one card, for tap-to-move."""
        game = tables.game_on(request)
        policy = players.named(request.policy)
        move = await taps.run(
            client, lambda: best_place(game, request.card, request.source, policy)
        )
        return schemas.Place(move=move)

    @api.post("/table/solve")
    async def solve_table(table: schemas.Table, client: Request) -> schemas.Solution:
        """Whether the game can still be won. The solver looks at the hidden cards."""
        game = tables.game_on(table)
        found = await solves.run(client, lambda: solve(game, memory=SOLVER_MEMORY))
        return schemas.Solution(
            verdict=found.verdict, moves=list(found.moves), seconds=found.seconds
        )

    @api.post("/table/record")
    async def record(table: schemas.Table) -> schemas.Record:
        """The game as a record, face-down cards included, for saving."""
        return schemas.Record(**to_record(tables.game_on(table)))

    return api
