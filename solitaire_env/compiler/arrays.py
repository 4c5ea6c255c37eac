"""Array idioms for kernels, which cannot use NumPy's because those allocate."""

from solitaire_env.compiler.decorators import Array, inline


@inline
def copy_into(target: Array, source: Array) -> None:
    """`target[:len(source)] = source`, which Numba compiles only for kernels that allocate."""
    for index in range(len(source)):
        target[index] = source[index]


@inline
def fill(target: Array, value: float) -> None:
    for index in range(len(target)):
        target[index] = value


@inline
def any_set(values: Array) -> bool:
    """Whether any of some integers is not zero."""
    found = 0
    for value in values:
        found |= value
    return found != 0


@inline
def append(items: Array, count: int, item: int) -> int:
    """Add to a list that is kept as an array and a count, and return the new count."""
    items[count] = item
    return count + 1
