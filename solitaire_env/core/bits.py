"""Small sets as integers, with a bit for each member."""

from solitaire_env.compiler import inline


@inline
def bit_at(bits: int, index: int) -> int:
    """1 if `index` is in the set, or else 0."""
    return (bits >> index) & 1


@inline
def low_bits(count: int) -> int:
    """The set of the numbers below `count`."""
    return (1 << count) - 1


@inline
def without_lowest(bits: int) -> int:
    return bits & (bits - 1)
