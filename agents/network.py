"""The value network: a sum of embeddings, a ReLU and a linear head.

A position is a list of features, each the index of a row. Row 0 is in every list, as the bias.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from solitaire_env.jit import Array, fill, inline, jit, kernel, local_array

WIDTH = 64
MAX_FEATURES = 232
NO_RIVAL = -1
_CACHE_LINE = 64


class Network(NamedTuple):
    embeddings: Array
    """float32, rows x `WIDTH`."""
    head: Array
    """float32, `WIDTH`."""


class Samples(NamedTuple):
    """Positions to learn from, with a row for each."""

    features: Array
    counts: Array
    targets: Array
    """The chance of winning or, where there is a rival, of being the better of the two."""
    rivals: Array
    offsets: Array
    """Added to the logit: what is known before the network is asked."""

    def lessons(self) -> Array:
        """The rows that were filled in, apart from those that serve only as rivals."""
        return np.setdiff1d(np.flatnonzero(self.counts), self.rivals)


def new_network(rows: int, generator: np.random.Generator) -> Network:
    embeddings = generator.normal(0, 0.01, (rows, WIDTH)).astype(np.float32)
    embeddings[0] = 0.2  # Every unit starts alive.
    return aligned_network(embeddings, np.resize([0.2, -0.2], WIDTH))


def aligned_network(embeddings: Array, head: Array) -> Network:
    """A copy of the weights whose rows start on cache lines, which halves the time to add them."""
    room = np.empty(embeddings.size + _CACHE_LINE, np.float32)
    start = -room.ctypes.data % _CACHE_LINE // room.itemsize
    aligned = room[start : start + embeddings.size].reshape(embeddings.shape)
    aligned[:] = embeddings
    return Network(aligned, head.astype(np.float32))


def new_samples(count: int) -> Samples:
    return Samples(
        np.empty((count, MAX_FEATURES), np.int32),
        np.zeros(count, np.int64),
        np.zeros(count, np.float32),
        np.full(count, NO_RIVAL, np.int64),
        np.zeros(count, np.float32),
    )


def _add_row(_typing: Any, target_type: Any, row_type: Any, _scale: Any) -> Any:
    """`target += scale * row` as one vector operation. LLVM leaves the plain loop scalar."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.FloatType(), WIDTH)
        target, row = (
            builder.bitcast(
                context.make_array(kind)(context, builder, array).data, vector.as_pointer()
            )
            for kind, array in zip((target_type, row_type), arguments, strict=False)
        )
        first_lane = builder.insert_element(vector(None), arguments[2], ir.IntType(32)(0))
        scale = builder.shuffle_vector(
            first_lane, first_lane, ir.VectorType(ir.IntType(32), WIDTH)(None)
        )
        scaled = builder.fmul(scale, builder.load(row, align=4))
        builder.store(builder.fadd(builder.load(target, align=4), scaled), target, align=4)
        return context.get_dummy_value()

    return types.void(target_type, row_type, types.float32), generate


add_row: Callable[[Array, Array, float], None] = intrinsic(_add_row)


@inline
def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -30.0)))


@inline
def _forward(network: Network, features: Array, hidden: Array) -> float:
    fill(hidden, 0)
    for feature in features:
        add_row(hidden, network.embeddings[np.uint32(feature)], 1.0)
    logit = np.float32(0)
    for unit in range(WIDTH):
        logit += max(hidden[unit], np.float32(0)) * network.head[unit]
    return float(logit)


@kernel
def evaluate(network: Network, features: Array) -> float:
    """The logit of a position's value."""
    return _forward(network, features, local_array(WIDTH, np.float32))


def learn(network: Network, squares: Array, samples: Samples, order: Array, rate: float) -> float:
    """Take an Adagrad step on each sample's logistic loss, and return the mean squared error.

    `squares` sums the squared gradients of each row, and last those of the head.
    """
    rows, counts = len(network.embeddings), samples.counts
    if len(squares) != rows + 1 or not np.all((counts >= 0) & (counts <= MAX_FEATURES)):
        raise ValueError(f"expected {rows + 1} squares, and up to {MAX_FEATURES} features a sample")
    used = samples.features[np.arange(MAX_FEATURES) < counts[:, None]]
    if not np.all((used >= 0) & (used < rows)):
        raise ValueError(f"a feature is outside the network's {rows:,} rows")
    return _learn(network, squares, samples, order, rate)


@jit
def _learn(network: Network, squares: Array, samples: Samples, order: Array, rate: float) -> float:
    hidden, rival_hidden = local_array(WIDTH, np.float32), local_array(WIDTH, np.float32)
    total = 0.0
    for sample in order:
        features, rival = samples.features[sample, : samples.counts[sample]], samples.rivals[sample]
        rival_features = samples.features[rival, : samples.counts[rival]]
        logit = _forward(network, features, hidden) + samples.offsets[sample]
        if rival != NO_RIVAL:
            logit -= _forward(network, rival_features, rival_hidden)
        error = sigmoid(logit) - samples.targets[sample]
        total += error * error
        _backward(network, squares, features, hidden, error, rate)
        if rival != NO_RIVAL:
            _backward(network, squares, rival_features, rival_hidden, -error, rate)
    return total / max(len(order), 1)


@kernel
def _backward(
    network: Network, squares: Array, features: Array, hidden: Array, error: float, rate: float
) -> None:
    gradient = local_array(WIDTH, np.float32)
    squares[-1] += error * error
    head_step = np.float32(error * rate / math.sqrt(squares[-1]))
    for unit in range(WIDTH):
        gradient[unit] = error * network.head[unit] if hidden[unit] > 0 else 0
        network.head[unit] -= head_step * max(hidden[unit], np.float32(0))
    for feature in features:
        squares[feature] += error * error
        add_row(network.embeddings[feature], gradient, -rate / np.sqrt(squares[feature]))
