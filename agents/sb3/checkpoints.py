"""All that an SB3 model needs to go on training as if it had never stopped, as named arrays."""

import io
import zlib
from typing import Any

import numpy as np
import safetensors.numpy
import torch

from solitaire_env.compiler import Array

_COUNTERS = ("num_timesteps", "_n_calls")  # The second times DQN's target network.
_LAST_STEP = ("_last_obs", "_last_episode_starts")
_REPLAYED = ("observations", "next_observations", "actions", "rewards", "dones", "timeouts")


def checkpoint_of(model: Any) -> bytes:
    _, keys, position, *_ = np.random.get_state()
    groups: dict[str, dict[Any, Any]] = {
        "policy": model.policy.state_dict(),
        "env": model.env.state_arrays(),
        "model": {name: getattr(model, name, None) for name in (*_COUNTERS, *_LAST_STEP)},
        "random": {"torch": torch.get_rng_state(), "keys": keys, "position": position},
    }
    for index, moments in model.policy.optimizer.state_dict()["state"].items():
        groups[f"optimizer {index}"] = moments
    if replay := getattr(model, "replay_buffer", None):
        groups["replay"] = {name: _packed(getattr(replay, name)) for name in _REPLAYED}
        groups["replay"] |= {"pos": replay.pos, "full": replay.full}
    return safetensors.numpy.save(
        {
            f"{group}/{name}": np.array(part.cpu().numpy() if torch.is_tensor(part) else part)
            for group, parts in groups.items()
            for name, part in parts.items()
            if part is not None
        }
    )


def restore(model: Any, checkpoint: bytes) -> None:
    if checkpoint.startswith(b"PK\x03\x04"):
        _restore_pickle(model, checkpoint)
        return
    groups: dict[str, dict[str, Any]] = {}
    for key, array in safetensors.numpy.load(checkpoint).items():
        group, name = key.split("/")
        groups.setdefault(group, {})[name] = array if array.ndim else array.item()
    model.policy.load_state_dict(_tensors(groups["policy"]))
    optimizer = model.policy.optimizer.state_dict()
    optimizer["state"] = {
        int(group.split()[1]): _tensors(moments)
        for group, moments in groups.items()
        if group.startswith("optimizer")
    }
    model.policy.optimizer.load_state_dict(optimizer)
    model.env.restore(groups["env"])
    vars(model).update(groups["model"])
    random = groups["random"]
    torch.set_rng_state(torch.tensor(random["torch"]))
    np.random.set_state(("MT19937", random["keys"], random["position"], 0, 0.0))
    if stored := groups.get("replay"):
        replay = model.replay_buffer
        replay.pos, replay.full = stored["pos"], stored["full"]
        for name in _REPLAYED:
            array = getattr(replay, name)
            array[:] = np.frombuffer(zlib.decompress(stored[name]), array.dtype).reshape(
                array.shape
            )


def _restore_pickle(model: Any, checkpoint: bytes) -> None:
    """Release 0.1.0 wrote these. Like an SB3 zip, one is opened only where the user names it."""
    state = torch.load(io.BytesIO(checkpoint), map_location="cpu", weights_only=False)
    model.set_parameters(state["parameters"])
    model.env.restore(state["carried"].pop("env").state_arrays())
    vars(model).update(state["carried"])
    torch.set_rng_state(state["generators"][0])
    np.random.set_state(state["generators"][1])


def _tensors(arrays: dict[str, Any]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}


def _packed(array: Array) -> Array:
    """Observations are mostly zeros, so even the fastest level shrinks them several times."""
    return np.frombuffer(zlib.compress(array.tobytes(), level=1), np.uint8)
