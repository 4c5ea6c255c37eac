"""Whether the table should tell the player that the game is lost."""

from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.search.budget import new_budget
from solitaire_env import Game
from solitaire_experiments.web.limits import PROOF_POSITIONS


def is_lost(game: Game) -> bool:
    """It goes by the view, so the answer gives no unseen card away."""
    if game.won:
        return False
    if game.played_for_score:  # It is worth playing on long after the win has gone.
        return not game.legal_moves()
    finding = TOOLKITS[game.name].find(game.view(), new_budget(PROOF_POSITIONS))
    return finding.verdict == "unwinnable"
