"""A hint's memory as bytes: a header, the view, the plan under way, and a checksum.

The checksum catches accidents. Since a memory comes from outside, its view and moves are also
checked like any other input before they are used.
"""

import math

import numpy as np

from solitaire_agents.hints.workspace import DAMAGED, FOREIGN, SOLVER
from solitaire_env.compiler import Array, inline, jit, kernel, wide
from solitaire_env.core.rng import mix

FORMAT_VERSION = 1
LONGEST_PLAN = 1500

HEADER = np.array([1, 2, 2, 1, 1, 1, 2])
"""The bytes that each field of the header takes."""
VERSION, GAME, POLICY, SOURCE, FALLBACK, LOOKS, CHANCE = range(len(HEADER))

_HEADER_SIZE = int(HEADER.sum())
_MOVE_SIZE, _CHECKSUM_SIZE = 3, 4
_CERTAIN, _NO_CHANCE = 65_000, 65_535


def most_bytes(state_size: int) -> int:
    return _HEADER_SIZE + state_size + _MOVE_SIZE * LONGEST_PLAN + _CHECKSUM_SIZE


@inline
def packed_chance(chance: float) -> int:
    return _NO_CHANCE if math.isnan(chance) else int(chance * _CERTAIN + 0.5)


@inline
def unpacked_chance(packed: int) -> float:
    return math.nan if packed > _CERTAIN else packed / _CERTAIN


@jit
def write_memory(memory: Array, header: Array, view: Array, plan: Array) -> int:
    """Return its size. A longer plan is cut short, and is planned again where it ends."""
    size = 0
    for field in range(len(HEADER)):
        size = _write(memory, size, HEADER[field], header[field])
    for index in range(len(view)):
        size = _write(memory, size, 1, wide(view[index]))
    for index in range(min(len(plan), LONGEST_PLAN)):
        size = _write(memory, size, _MOVE_SIZE, wide(plan[index]))
    return _write(memory, size, _CHECKSUM_SIZE, _checksum(memory[:size]))


@jit
def read_memory(
    memory: Array, game_tag: int, header: Array, view: Array, plan: Array
) -> tuple[int, int]:
    """Return what is wrong with it or 0, and its plan's length."""
    end = len(memory) - _CHECKSUM_SIZE
    if end < _HEADER_SIZE or _read(memory, end, _CHECKSUM_SIZE) != _checksum(memory[:end]):
        return DAMAGED, 0
    start = 0
    for field in range(len(HEADER)):
        header[field] = _read(memory, start, HEADER[field])
        start += HEADER[field]
    if header[VERSION] != FORMAT_VERSION or header[GAME] != game_tag:
        return FOREIGN, 0
    length, extra = divmod(end - start - len(view), _MOVE_SIZE)
    if extra or not 0 <= length <= LONGEST_PLAN or header[SOURCE] > SOLVER or header[FALLBACK] > 1:
        return DAMAGED, 0
    for index in range(len(view)):
        view[index] = memory[start + index]
    for index in range(length):
        plan[index] = _read(memory, start + len(view) + _MOVE_SIZE * index, _MOVE_SIZE)
    return 0, length


@kernel
def _write(memory: Array, start: int, size: int, number: int) -> int:
    for index in range(size):
        memory[start + index] = (number >> (8 * index)) & 255
    return start + size


@kernel
def _read(memory: Array, start: int, size: int) -> int:
    number = 0
    for index in range(size):
        number |= wide(memory[start + index]) << (8 * index)
    return number


@kernel
def _checksum(content: Array) -> int:
    digest = 0
    for byte in content:
        digest = mix(digest + wide(byte) + 1)
    return digest & 0xFFFFFFFF
