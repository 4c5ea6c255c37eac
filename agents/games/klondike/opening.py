"""What to do in Klondike while the stock is unseen, and there is nothing to plan with."""

from solitaire_env import Game, Move
from solitaire_env.compiler import Array
from solitaire_env.core.cards import ACE, UNKNOWN, rank
from solitaire_env.core.moves import DRAW, FOUNDATION, WASTE, unpack
from solitaire_env.games.klondike import rules
from solitaire_env.games.klondike.rules import COLUMNS


def has_unseen_stock(view: Array) -> bool:
    return UNKNOWN in view[rules.TALON : rules.TALON_SIZE].tobytes()


def opening_plan(draw: int, view: Array) -> tuple[Move, ...]:
    """A plainly good move if there is one, and otherwise the draws that show the next card."""
    game = Game.from_state(f"klondike-turn{draw}", view)
    fields: list[int] = view.tolist()  # Arithmetic on the array's int8 would overflow.
    # A whole pass brings the waste back to where it is now only from the end of a full draw.
    looking_is_free = fields[rules.WASTE_SIZE] % draw == 0

    def merit(move: Move) -> int:
        card, source, target = unpack(move.code)
        if move.code == DRAW or source == FOUNDATION:
            return 0
        if source == WASTE and draw > 1:
            # Taking the card would shift the rest of the stock, so it waits while it can.
            return 0 if looking_is_free else 1 + (target == FOUNDATION)
        if target == FOUNDATION:
            return 10 if rank(card) <= ACE + 1 else 0
        face_down = fields[rules.FACE_DOWN + source] if source < COLUMNS else 0
        return 2 + face_down if face_down and fields[rules.place(source, face_down)] == card else 0

    best = max(game.legal_moves(), key=merit)
    if merit(best):
        return (best,)
    before_unseen = fields.index(UNKNOWN, rules.TALON) - rules.TALON - fields[rules.WASTE_SIZE]
    return (Move("draw"),) * (before_unseen // draw + 1)
