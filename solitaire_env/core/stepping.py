"""The kernels behind the environments and the simulator: start, step and observe one game."""

import numpy as np

from solitaire_env.compiler import Array, any_set, fill, inline, jit, kernel, local_array
from solitaire_env.compiler.simd import copy_bytes
from solitaire_env.core import operations
from solitaire_env.core.deals import DEAL_LIMIT, FIRST_TRAINING_DEAL
from solitaire_env.core.operations import Rules
from solitaire_env.core.rng import random_bits

WIN_REWARD = 1.0
REWARD_PER_POINT = 1 / 128
"""A power of two, so that the rewards around a cycle of moves sum to exactly zero."""

MAX_ACTION_MOVES = 32

# What a step did, as bits.
ENDED, WON, ILLEGAL = 1, 2, 4

NO_DEAL = -1


@inline
def observe(rules: Rules, state: Array, observation: Array, mask: Array) -> int:
    """Write the observation and the mask, and return the `ENDED` and `WON` bits."""
    outcome = _conclude(rules, state, mask, operations.observe(rules, state, observation, mask))
    copy_bytes(observation, len(observation) - len(mask), mask, 0, len(mask))
    return outcome


@inline
def mark_mask(rules: Rules, state: Array, mask: Array) -> int:
    """`observe` without the observation."""
    return _conclude(rules, state, mask, operations.mark_actions(rules, state, mask))


@inline
def _conclude(rules: Rules, state: Array, mask: Array, goes_on: bool) -> int:
    outcome, mask[-1] = 0 if goes_on else ENDED, 0
    if operations.is_won(rules, state):
        outcome = ENDED | WON
        fill(mask, 0)
    if outcome and not any_set(mask):
        mask[-1] = 1  # Conceding keeps the mask from ever being empty.
    return outcome


@inline
def advance(
    rules: Rules, shaping: float, state: Array, action: int, observation: Array, mask: Array
) -> tuple[float, int]:
    """Take an action in range, given the state's `mask`. Return the reward and outcome bits."""
    is_legal = mask[action] != 0
    plays = is_legal and action != len(mask) - 1
    before = operations.progress(rules, state)
    if plays:
        operations.act(rules, state, action)
    outcome = observe(rules, state, observation, mask)
    reward = shaping * (operations.progress(rules, state) - before)
    if plays and outcome & WON:
        reward += WIN_REWARD
    return reward, outcome if is_legal else outcome | ILLEGAL


@jit
def step_one(
    rules: Rules, shaping: float, state: Array, action: int, observation: Array, mask: Array
) -> tuple[float, int]:
    return advance(rules, shaping, state, action, observation, mask)


@kernel
def choose_deal(pool: Array, generator: Array) -> int:
    """A deal number from the pool, or any training deal if the pool is empty."""
    bits = random_bits(generator) & (DEAL_LIMIT - 1)
    if len(pool):
        return int(pool[bits % len(pool)])
    return FIRST_TRAINING_DEAL + bits % (DEAL_LIMIT - FIRST_TRAINING_DEAL)


@kernel
def start_game(rules: Rules, state: Array, deal: int) -> None:
    """Deal a number, or keep the state for `NO_DEAL`, and grant what the moves mode grants."""
    if deal != NO_DEAL:
        generator = local_array(1, np.int64)
        generator[0] = deal
        operations.deal(rules, state, generator)
    if rules.direct:
        operations.look_at_stock(rules, state)


@jit
def next_deal(pool: Array, generator: Array) -> int:
    return choose_deal(pool, generator)


@jit
def start_one(rules: Rules, state: Array, deal: int, observation: Array, mask: Array) -> None:
    start_game(rules, state, deal)
    observe(rules, state, observation, mask)
