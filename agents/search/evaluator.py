"""How good a position looks."""

from solitaire_env.compiler import inline, multiply_add


@inline
def weighted_sum(weights: tuple[float, ...], counts: tuple[int, ...]) -> float:
    """A hand-made score. Its rounding breaks ties, so the order of the terms is part of it."""
    points = 0.0
    for index in range(len(weights)):
        points = multiply_add(weights[index], counts[index], points)
    return points
