"""The two containers that the searches need, over arrays that the caller owns."""

import numpy as np

from solitaire_env.compiler import Array, inline, jit
from solitaire_env.compiler.simd import prefetch

_PRIORITY_STEPS = 1024
_NODE_BITS = 32


def new_key_set(keys: int) -> Array:
    """An open-addressed set that `keys` position keys fill at most half of. Zero marks a gap."""
    return np.zeros(1 << (2 * keys - 1).bit_length(), np.int64)


@inline
def expect_key(key_set: Array, key: int) -> None:
    """Say that a key will be looked up soon, so that several waits for memory overlap."""
    prefetch(key_set, key & len(key_set) - 1)


@inline
def _slot(key_set: Array, key: int) -> int:
    slot = key & len(key_set) - 1
    while key_set[slot] and key_set[slot] != key:
        slot = slot + 1 & len(key_set) - 1
    return slot


@inline
def has_key(key_set: Array, key: int) -> bool:
    return bool(key_set[_slot(key_set, key)] != 0)


@inline
def add_key(key_set: Array, key: int) -> bool:
    """Add a key, and return whether it was new."""
    slot = _slot(key_set, key)
    is_new = key_set[slot] == 0
    key_set[slot] = key
    return bool(is_new)


def grown(key_set: Array, keys: int) -> Array:
    """The same set, with room for `keys` in all."""
    if 2 * keys <= len(key_set):
        return key_set
    larger = new_key_set(keys)
    _add_all(larger, key_set)
    return larger


@jit
def _add_all(key_set: Array, keys: Array) -> None:
    for key in keys:
        if key:
            add_key(key_set, key)


@inline
def push(heap: Array, size: int, priority: float, node: int) -> int:
    """Add to a max-heap of `size` entries and return its new size. Ties go to the newer node."""
    entry = int(priority * _PRIORITY_STEPS) << _NODE_BITS | node
    index = size
    while index and heap[index - 1 >> 1] < entry:
        heap[index] = heap[index - 1 >> 1]
        index = index - 1 >> 1
    heap[index] = entry
    return size + 1


@inline
def top_priority(heap: Array) -> float:
    return float((heap[0] >> _NODE_BITS) / _PRIORITY_STEPS)


@inline
def pop(heap: Array, size: int) -> tuple[int, int]:
    """Remove the best node, and return it with the heap's new size."""
    node = heap[0] & (1 << _NODE_BITS) - 1
    size -= 1
    entry, index = heap[size], 0
    while 2 * index + 1 < size:
        child = 2 * index + 1
        child += child + 1 < size and heap[child + 1] > heap[child]
        if heap[child] <= entry:
            break
        heap[index], index = heap[child], child
    heap[index] = entry
    return node, size
