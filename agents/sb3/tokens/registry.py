"""The games' token readers. A new game needs its file and a line here."""

from solitaire_agents.sb3.tokens.klondike import KlondikeReader
from solitaire_agents.sb3.tokens.nationale import NationaleReader
from solitaire_agents.sb3.tokens.reader import TokenReader
from solitaire_env import Simulator, SolitaireError

READERS: dict[str, type[TokenReader]] = {
    "klondike-turn1": KlondikeReader,
    "klondike-turn3": KlondikeReader,
    "nationale": NationaleReader,
}


def reader_for(simulator: Simulator) -> TokenReader:
    if simulator.game not in READERS:
        raise SolitaireError(
            f"the token network reads {', '.join(READERS)}, not {simulator.game}: "
            "policy=mlp reads any game"
        )
    return READERS[simulator.game](simulator)
