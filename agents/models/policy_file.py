"""Policy files: safetensors that hold a network, and JSON on what it is and how it came."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.models.network import WIDTH, Network, aligned_network
from solitaire_env import Simulator, SolitaireError
from solitaire_env.errors import quoted

FORMAT_VERSION = 1
MAX_POLICY_BYTES = 2**30
_METADATA_KEY = "solitaire-env"


class PolicyError(SolitaireError):
    """A policy that cannot be used: missing, damaged, foreign, too new, or for another game."""


class StoredPolicy(NamedTuple):
    kind: str
    """`value` or `ppo`."""
    network: Network
    metadata: dict[str, Any]


def policy_bytes(
    kind: str, simulator: Simulator, network: Network, details: Mapping[str, Any]
) -> bytes:
    metadata = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "game": simulator.game,
        "environment": simulator.variant.env_id,
        "moves": simulator.moves,
        "thoughtful": simulator.thoughtful,
        **details,
    }
    tensors = {"embeddings": network.embeddings.astype(np.float16), "head": network.head}
    used = np.flatnonzero(network.embeddings.any(axis=1)).astype(np.int32)
    if len(used) < len(network.embeddings):
        tensors |= {"embeddings": tensors["embeddings"][used], "rows": used}
    return safetensors.numpy.save(tensors, {_METADATA_KEY: json.dumps(metadata)})


def read_policy(path: Path, simulator: Simulator) -> StoredPolicy:
    """Read a policy for the simulator's game, or raise a `PolicyError` that says what is wrong."""
    try:
        with safetensors.safe_open(path, "numpy") as stored:
            metadata = _checked_metadata(
                path, (stored.metadata() or {}).get(_METADATA_KEY), simulator
            )
            embeddings, head = (stored.get_tensor(name) for name in Network._fields)
            used = stored.get_tensor("rows") if "rows" in stored.keys() else None  # noqa: SIM118
    except PolicyError:
        raise
    except (safetensors.SafetensorError, TypeError, ValueError, AttributeError):
        raise PolicyError(f"{path} {_fault(path)}") from None
    toolkit = TOOLKITS[simulator.game]
    rows = toolkit.value_rows if metadata["kind"] == "value" else toolkit.action_rows
    used = np.arange(rows) if used is None else used
    in_range = used.ndim == 1 and used.dtype.kind == "i" and np.all((used >= 0) & (used < rows))
    if not in_range or embeddings.shape != (len(used), WIDTH) or head.shape != (WIDTH,):
        raise PolicyError(f"{path} is damaged: its weights have the wrong shape")
    for weights in embeddings, head:
        if weights.dtype.kind != "f" or not np.all(np.abs(weights) < 1000):
            raise PolicyError(f"{path} is damaged: its weights are not numbers of a sane size")
    table = np.zeros((rows, WIDTH), np.float32)
    table[used] = embeddings
    return StoredPolicy(metadata["kind"], aligned_network(table, head), metadata)


def _fault(path: Path) -> str:
    with path.open("rb") as stream:
        opening = stream.read(9)
    if len(opening) < 9 or opening.endswith(b"{"):  # The header's length, then its JSON.
        return "is truncated or damaged"
    return "is a foreign file, not a policy: ours are safetensors, and SB3's are zip archives"


def _checked_metadata(path: Path, text: str | None, simulator: Simulator) -> dict[str, Any]:
    if text is None:
        raise PolicyError(f"{path} is a foreign safetensors file, not a solitaire-env policy")
    metadata: dict[str, Any] = json.loads(text)
    version = metadata.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise PolicyError(
            f"{path} has a newer policy format ({version}) than this release reads "
            f"({FORMAT_VERSION}); upgrade solitaire-env"
        )
    if version != FORMAT_VERSION or metadata.get("kind") not in ("value", "ppo"):
        raise PolicyError(f"{path} is damaged: its metadata names no known format and kind")
    check_game(path, metadata.get("game"), simulator)
    if metadata.get("environment") != simulator.variant.env_id:
        raise PolicyError(f"{path} is for the environment {quoted(metadata.get('environment'))}")
    if metadata.get("moves") not in ("direct", "table"):
        raise PolicyError(f"{path} is damaged: its metadata names no moves option")
    return metadata


def check_game(path: Path, game: object, simulator: Simulator) -> None:
    if game != simulator.game:
        raise PolicyError(
            f"{path} is a policy for another game: {quoted(game)}, not {simulator.game}"
        )
