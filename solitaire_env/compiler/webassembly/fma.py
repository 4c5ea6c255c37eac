"""`multiply_add` for WebAssembly. LLVM turns it into a call of `fma`, which we must supply."""

import numpy as np

from solitaire_env.compiler import inline, kernel


@kernel
def fma(first: float, second: float, addend: float) -> float:
    """`first * second + addend` rounded once.

    This is Boldo and Melquiond's method, which is exact short of overflow and underflow.
    """
    product, product_error = _exact_product(first, second)
    total, total_error = _exact_sum(addend, product)
    rest, rest_error = _exact_sum(total_error, product_error)
    bits = np.float64(rest).view(np.int64)
    if rest_error and not bits & 1:  # Round to odd, so that the last sum cannot be a false tie.
        rest = float(
            np.int64(bits + (1 if (rest_error > 0) == (rest > 0) else -1)).view(np.float64)
        )
    return total + rest


@inline
def _exact_sum(first: float, second: float) -> tuple[float, float]:
    total = first + second
    part = total - first
    return total, (first - (total - part)) + (second - part)


@inline
def _exact_product(first: float, second: float) -> tuple[float, float]:
    (high, low), (other_high, other_low) = _halves(first), _halves(second)
    product = first * second
    error = (high * other_high - product) + high * other_low + low * other_high
    return product, error + low * other_low


@inline
def _halves(value: float) -> tuple[float, float]:
    """Two floats of 26 bits each that add up to `value`."""
    scaled = value * (2.0**27 + 1)
    high = scaled - (scaled - value)
    return high, value - high
