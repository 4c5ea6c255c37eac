"""The games' toolkits. A new game needs its subfolder and a line here."""

from solitaire_agents.games.klondike.toolkit import KlondikeToolkit
from solitaire_agents.games.nationale.toolkit import NationaleToolkit
from solitaire_agents.games.toolkit import Toolkit
from solitaire_agents.models.calibration import Calibration

TOOLKITS: dict[str, Toolkit] = {
    "klondike-turn1": KlondikeToolkit(
        draw=1,
        medium_wins=range(78, 170),
        value_calibration=Calibration((10, 8, 6, 4, 3, 1, 1, 0, 0, 0)),
        search_calibration=Calibration((4, 4, 4, 6, 5, 0, 1, 0, -1, 0)),
    ),
    "klondike-turn3": KlondikeToolkit(
        draw=3,
        medium_wins=range(4, 38),
        value_calibration=Calibration((5, 4, 2, 2, 3, 2, 1, 1, 1, 0)),
        search_calibration=Calibration((0, 0, 1, 3, 2, 2, 3, 4, 4, 1)),
    ),
    "nationale": NationaleToolkit(),
}
