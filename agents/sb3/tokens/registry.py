"""The games' token readers. A new game needs only its file in this folder."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from solitaire_agents.sb3.tokens.reader import TokenReader
from solitaire_env import Simulator, SolitaireError

for _module in iter_modules([str(Path(__file__).parent)]):
    if _module.name not in ("network", "policy"):  # Those two import this module.
        import_module(f"{__package__}.{_module.name}")

READERS = {game: reader for reader in TokenReader.__subclasses__() for game in reader.games}


def reader_for(simulator: Simulator) -> TokenReader:
    if simulator.game not in READERS:
        raise SolitaireError(
            f"the token network reads {', '.join(READERS)}, not {simulator.game}: "
            "policy=mlp reads any game"
        )
    return READERS[simulator.game](simulator)
