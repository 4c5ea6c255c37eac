"""Which game and options an SB3 model was trained with, from what it keeps of its training."""

from itertools import product
from typing import Any

import numpy as np
from gymnasium import spaces

from solitaire_agents.models.policy_file import PolicyError
from solitaire_agents.players.card_scorer import views_of
from solitaire_agents.sb3.inputs import FLAT, parts_of
from solitaire_agents.sb3.models import HOW_TO_GIVE_STATISTICS, Model
from solitaire_env import Simulator, SolitaireError
from solitaire_env.compiler import Array
from solitaire_env.envs.spaces import spaces_of
from solitaire_env.games.registry import VARIANTS

_ROWS_EXAMINED = 32
_PLAYABLE = "of the wrappers, only DictObservation, VecFrameStack and VecNormalize can be played"


def trained_with(model: Model) -> list[Simulator]:
    """Every game and set of options that the model may come from: one at least, or a refusal.

    Observations from its training decide where they can. The note on its observation space is
    dropped by a frame stack, and outdated by further training on another game.
    """
    origins = [origin for origin in _every_simulator() if _has_spaces_of(model, origin)]
    if not origins:
        raise PolicyError(
            f"{model.name} is a policy for another game or other wrappers: no game has its spaces, "
            f"{_described(model.observation_space)} and {model.action_space}; {_PLAYABLE}"
        )
    fits_by_row, note = _sources_of_raw_observations(model, origins), _note(model)
    for option in "game", "moves", "thoughtful":
        values_by_row = [{getattr(fit, option) for fit in fits} for fits in fits_by_row]
        certain = [values.pop() for values in values_by_row if len(values) == 1]
        allowed = certain or [note.get(option)]
        origins = [origin for origin in origins if getattr(origin, option) in allowed] or origins
    return origins


def _every_simulator() -> list[Simulator]:
    return [
        Simulator(variant.name, moves, thoughtful)
        for variant, moves, thoughtful in product(
            VARIANTS.values(), ("direct", "table"), (False, True)
        )
        if variant.hides_cards or not thoughtful
    ]


def _has_spaces_of(model: Model, simulator: Simulator) -> bool:
    own, actions = spaces_of(simulator)
    parts = parts_of(model.observation_space)
    box = parts.get(FLAT)
    if model.action_space != actions or not isinstance(box, spaces.Box) or len(box.shape) != 1:
        return False
    frames = box.shape[0] // simulator.observation_size
    shapes = {FLAT: (frames * simulator.observation_size,)}
    if isinstance(model.observation_space, spaces.Dict):
        shapes["action_mask"] = (frames * simulator.action_count,)
    if shapes != {name: part.shape for name, part in parts.items()}:
        return False
    if frames == 1 and model.last_seen is not None:
        return True  # The observations themselves say more than their bounds.
    # `VecFrameStack` repeats each bound in place. Gymnasium's stack, padded otherwise, tiles them.
    return not box.low.any() and np.array_equal(box.high, own.high.repeat(frames))


def _described(space: Any) -> str:
    shapes = {name: part.shape for name, part in parts_of(space).items()}
    return f"observations of shape {shapes if isinstance(space, spaces.Dict) else shapes[FLAT]}"


def _note(model: Model) -> dict[str, Any]:
    normalised = [model.normaliser.space] if model.normaliser else []
    for space in *model.env_spaces, model.observation_space, *normalised:
        if note := getattr(parts_of(space).get(FLAT), "played_with", None):
            return dict(note)
    return {}


def _sources_of_raw_observations(model: Model, origins: list[Simulator]) -> list[list[Simulator]]:
    seen = _sources(model.last_seen, origins)
    unnormalised = _sources(model.last_unnormalised, origins)
    if model.normaliser and seen and all(seen):
        raise PolicyError(f"{model.name} was trained on raw observations, not on normalised ones")
    if not model.normaliser and not all(seen) and unnormalised and all(unnormalised):
        raise PolicyError(
            f"{model.name} was trained on observations that a wrapper had changed, and needs its "
            f"VecNormalize statistics: {HOW_TO_GIVE_STATISTICS}"
        )
    raw = unnormalised if model.normaliser else seen
    if not all(raw):
        raise PolicyError(
            f"{model.name} was trained on observations that a wrapper had changed; {_PLAYABLE}"
        )
    return raw


def _sources(batch: Any, origins: list[Simulator]) -> list[list[Simulator]]:
    """For each row, the origins that could have given its newest frame."""
    rows = [] if batch is None else parts_of(batch).get(FLAT, [])[:_ROWS_EXAMINED]
    return [
        [origin for origin in origins if _is_observation(origin, row[-origin.observation_size :])]
        for row in rows
    ]


def _is_observation(simulator: Simulator, values: Array) -> bool:
    try:
        views_of(simulator, values[None])
    except SolitaireError:
        return False
    return True
