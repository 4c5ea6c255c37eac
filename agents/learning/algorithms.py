"""The learning algorithms, by name."""

from collections.abc import Mapping
from typing import Any

from solitaire_agents.learning.learner import Learner
from solitaire_agents.learning.settings import DqnSettings, PpoSettings, ValueSettings
from solitaire_agents.learning.value import ValueLearner
from solitaire_agents.models.policy_file import PolicyError
from solitaire_env import SolitaireError
from solitaire_env.errors import unknown
from solitaire_env.extras import needing_extra

_SETTINGS = {"maskable-ppo": PpoSettings, "masked-dqn": DqnSettings, "value": ValueSettings}
ALGORITHMS = tuple(_SETTINGS)


def settings_class(algo: str) -> type[Any]:
    if algo not in _SETTINGS:
        raise SolitaireError(unknown("algorithm", algo, ALGORITHMS))
    return _SETTINGS[algo]


def make_learner(
    algo: str,
    game: str,
    settings: Any,
    *,
    seed: int,
    env_options: Mapping[str, Any],
    device: str = "cpu",
    threads: int = 1,
) -> Learner:
    if settings_class(algo) is ValueSettings:
        if device not in ("cpu", "auto"):
            raise SolitaireError(f"the value learner runs on the CPU only, not on {device!r}")
        return ValueLearner(game, settings, seed, env_options, threads)
    with needing_extra(algo, PolicyError):
        from solitaire_agents.sb3.learner import DqnLearner, PpoLearner
    kind = PpoLearner if settings_class(algo) is PpoSettings else DqnLearner
    return kind(game, settings, seed, env_options, device, threads)
