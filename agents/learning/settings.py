"""The learners' hyperparameters. They stand apart so that reading them needs no torch."""

from dataclasses import dataclass

from solitaire_env import SolitaireError


def _check_range(settings: object, low: float, high: float, *names: str) -> None:
    for name in names:
        if not low <= getattr(settings, name) <= high:
            raise SolitaireError(
                f"{name} is from {low:,} to {high:,}, not {getattr(settings, name)}"
            )


@dataclass(frozen=True)
class ValueSettings:
    games: int = 128
    """Played between one update of the network and the next."""
    effort: float = 1.0
    """Scales the positions searched in training games."""
    learning_rate: float = 0.06
    averaging: float = 0.02
    """How far the weights that play move towards the trained ones each round."""
    trace: float = 0.3
    """Klondike: the lambda of TD(lambda)."""
    solver_games: int = 0
    """Nationale: games learned from the solver, before self-play takes over."""

    def __post_init__(self) -> None:
        _check_range(self, 1, 4096, "games")
        _check_range(self, 0.01, 100, "effort")
        _check_range(self, 0, 1, "learning_rate", "averaging", "trace")
        _check_range(self, 0, 10**12, "solver_games")


@dataclass(frozen=True)
class PpoSettings:
    """As MaskablePPO names them, apart from `num_envs`."""

    num_envs: int = 256
    n_steps: int = 64
    batch_size: int = 2048
    n_epochs: int = 1
    learning_rate: float = 0.004
    """It falls in a straight line to zero over the run, as does `ent_coef`."""
    gamma: float = 1.0
    gae_lambda: float = 0.8
    clip_range: float = 0.2
    ent_coef: float = 0.003

    def __post_init__(self) -> None:
        _check_range(self, 1, 65_536, "num_envs", "n_epochs")
        _check_range(self, 2, 1_000_000, "n_steps", "batch_size")
        _check_range(self, 0, 1, "learning_rate", "gamma", "gae_lambda", "clip_range", "ent_coef")
