"""The reasons all along a given plan, such as a hint's second option or a solution."""

from collections.abc import Iterable

from solitaire_agents.agent import Line
from solitaire_agents.hints.advisers import adviser_for
from solitaire_agents.hints.engine import begin
from solitaire_agents.hints.explaining import explain
from solitaire_agents.hints.reasons import Reason, reason_of
from solitaire_agents.hints.workspace import OPTIONS
from solitaire_agents.search.budget import check_cutoff
from solitaire_agents.search.planning import write_lines
from solitaire_env import Game, Move
from solitaire_env.core.operations import turns_unknown


def reasons_along(game: Game, plan: Iterable[str]) -> list[Reason]:
    """One for each move, up to the first that turns an unseen card. An illegal move raises."""
    seen, moves, views = Game.from_state(game.name, game.view()), [], []
    for move in map(Move, plan):
        moves.append(move)
        views.append(seen.view())
        if move in seen.legal_moves() and turns_unknown(game.variant.rules(), views[-1], move.code):
            break
        seen.play(move)
    reasons = []
    with adviser_for(game.name, "heuristic").engine() as engine:
        for index, view in enumerate(views):
            check_cutoff()
            begin(engine, view)
            engine.facts[OPTIONS] = write_lines(engine.lines, [Line(tuple(moves[index:]), None)])
            explain(engine)
            reasons.append(reason_of(engine.reason))
    return reasons
