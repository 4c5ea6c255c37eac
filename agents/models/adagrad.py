"""Training a network on a batch of samples."""

import math
from typing import NamedTuple

import numpy as np

from solitaire_agents.models.network import MAX_FEATURES, WIDTH, Network, forward, sigmoid
from solitaire_env.compiler import Array, jit, kernel, local_array
from solitaire_env.compiler.simd import add_row

NO_NEGATIVE = -1


class Samples(NamedTuple):
    """Positions to learn from, with a row for each."""

    features: Array
    counts: Array
    targets: Array
    """The chance of winning or, where there is a negative example, of being better than that."""
    negatives: Array
    offsets: Array
    """Added to the logit: what is known before the network is asked."""

    def positives(self) -> Array:
        """The rows that were filled in, apart from those that serve only as negatives."""
        return np.setdiff1d(np.flatnonzero(self.counts), self.negatives)


def new_samples(count: int) -> Samples:
    return Samples(
        np.empty((count, MAX_FEATURES), np.int32),
        np.zeros(count, np.int64),
        np.zeros(count, np.float32),
        np.full(count, NO_NEGATIVE, np.int64),
        np.zeros(count, np.float32),
    )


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
    hidden, negative_hidden = local_array(WIDTH, np.float32), local_array(WIDTH, np.float32)
    total = 0.0
    for sample in order:
        features, negative = (
            samples.features[sample, : samples.counts[sample]],
            samples.negatives[sample],
        )
        negative_features = samples.features[negative, : samples.counts[negative]]
        logit = forward(network, features, hidden) + samples.offsets[sample]
        if negative != NO_NEGATIVE:
            logit -= forward(network, negative_features, negative_hidden)
        error = sigmoid(logit) - samples.targets[sample]
        total += error * error
        _backward(network, squares, features, hidden, error, rate)
        if negative != NO_NEGATIVE:
            _backward(network, squares, negative_features, negative_hidden, -error, rate)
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
        add_row(network.embeddings[feature], gradient, -rate / np.sqrt(squares[feature]), WIDTH)
