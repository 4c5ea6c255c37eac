"""SplitMix64 and the shuffle behind deal numbers. Changing either changes every deal.

A generator is an int64 array of one element, so kernels can advance it in place.
"""

import numpy as np

from solitaire_env.compiler import Array, inline, kernel

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MULTIPLIER_1 = np.uint64(0xBF58476D1CE4E5B9)
_MULTIPLIER_2 = np.uint64(0x94D049BB133111EB)


def new_generator(seed: int) -> Array:
    return np.array([seed % 2**64], np.uint64).view(np.int64)


@inline
def mix(value: int) -> int:
    """Scramble 64 bits, one to one. This is SplitMix64's output function, and our hash."""
    bits = np.uint64(value)
    bits = (bits ^ (bits >> np.uint64(30))) * _MULTIPLIER_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MULTIPLIER_2
    return int(np.int64(bits ^ (bits >> np.uint64(31))))


@inline
def random_bits(generator: Array) -> int:
    generator[0] = np.int64(np.uint64(generator[0]) + _GOLDEN_GAMMA)
    return mix(generator[0])


@inline
def random_below(generator: Array, bound: int) -> int:
    """A whole number from 0 up to `bound`, which must be under 2**31."""
    return (((random_bits(generator) >> 32) & 0xFFFFFFFF) * bound) >> 32


@kernel
def shuffle(items: Array, generator: Array) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = random_below(generator, last + 1)
        items[last], items[other] = items[other], items[last]
