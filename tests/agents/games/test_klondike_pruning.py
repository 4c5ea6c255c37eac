"""Each of the solvers' ways to prune, against a search of every legal move in the rules core."""

import random

import numba
import numpy as np
import pytest

from solitaire_agents import solve
from solitaire_agents.games.klondike.solver.depth_first import (
    DIRECT,
    FULL,
    RELAXED,
    begin,
    new_depth_first,
    run,
)
from solitaire_agents.search.budget import NO_LIMIT, VERDICTS, new_budget
from solitaire_env import Game, Simulator
from solitaire_env.core import operations

RANKS = "A23456789TJQK"
NEED_A_TAKE_BACK = {1: [1_000_427, 1_001_182], 3: [1_001_446]}


@numba.njit
def plain_search(rules, start, by_actions, limit):
    """1 if the state can be won, 0 if not, and -1 if it has more than `limit` positions."""
    stack, seen = [start.copy()], {operations.position_key(rules, start)}
    moves, mask = np.empty(320, np.int32), np.empty(320, np.int8)
    while stack and len(seen) < limit:
        state = stack.pop()
        if operations.is_won(rules, state):
            return 1
        mask[:] = 0
        operations.mark_actions(rules, state, mask)
        legal = moves[: operations.legal_moves(rules, state, moves)]
        # Sorted, moves to the foundations come last and so are tried first.
        for choice in np.flatnonzero(mask) if by_actions else np.sort(legal).astype(np.int64):
            child = state.copy()
            if by_actions:
                operations.act(rules, child, choice)
            else:
                operations.play(rules, child, choice)
            if operations.position_key(rules, child) not in seen:
                seen.add(operations.position_key(rules, child))
                stack.append(child)
    return -1 if stack else 0


def decide(mode, draw, state, budget, is_prechecked=False):
    search = new_depth_first(mode, draw, budget, is_prechecked)
    precheck = new_depth_first(RELAXED, 1, budget) if is_prechecked else search
    begin(search, state), begin(precheck, state)
    return VERDICTS[run(search, precheck, budget, NO_LIMIT)]


def small_klondike(draw, seed):
    """Uneven foundations, a short talon, and the other cards in all seven columns."""
    chooser = random.Random(seed)
    level = chooser.randint(3, 6)
    built = {suit: level + chooser.randint(-1, 1) for suit in "CDHS"}
    cards = [rank + suit for suit in built for rank in RANKS[built[suit] :]]
    # High cards on top of low ones make many of the positions lost.
    cards.sort(key=lambda card: RANKS.index(card[0]) + chooser.gauss(0, 3))
    columns = [[cards.pop()] for _ in range(7)]
    chooser.shuffle(cards)
    for _ in range(min(21, max(len(cards) - chooser.randint(1, 8), 0))):
        chooser.choice([column for column in columns if len(column) < 7]).append(cards.pop())
    waste = chooser.randint(0, len(cards))
    fields = [
        f"game: klondike-turn{draw}; waste: {' '.join(cards[:waste])}",
        f"stock: {' '.join(cards[waste:])}",
        f"foundations: {' '.join(RANKS[built[suit] - 1] + suit for suit in built)}",
        *(f"t{n}: {' '.join(column[1:])} | {column[0]}" for n, column in enumerate(columns, 1)),
    ]
    return Game.from_text("\n".join(fields))


def check_klondike(draw, seeds, limit):
    rules, outcomes = Simulator(f"klondike-turn{draw}").rules, []
    for seed in seeds:
        game = small_klondike(draw, seed)
        state = game.state()
        truth, by_actions = (plain_search(rules, state, only, limit) for only in (False, True))

        def wins(mode, draw=draw, state=state):
            return decide(mode, draw, state, new_budget()) == "winnable"

        if by_actions >= 0:  # Safe cards, twins, and talon cards that can wait.
            assert wins(DIRECT) == by_actions, game.to_text()
        if truth >= 0:  # Safe cards, twins, freely drawn cards and the easier game.
            assert wins(FULL) == truth == (solve(game).verdict == "winnable"), game.to_text()
            assert wins(RELAXED, draw=1) >= wins(RELAXED) >= truth, game.to_text()
        outcomes.append((truth, by_actions))
    assert outcomes.count((0, 0)) > len(outcomes) // 30 < outcomes.count((1, 1))


@pytest.mark.parametrize("draw", [1, 3])
def test_klondike_pruning_changes_no_verdict(draw):
    check_klondike(draw, range(250), limit=3000)


@pytest.mark.slow
@pytest.mark.parametrize("draw", [1, 3])
def test_klondike_pruning_on_many_positions(draw):
    check_klondike(draw, range(250, 4000), limit=10_000)


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("deals", [200, pytest.param(10_000, marks=pytest.mark.slow)])
def test_deals_that_need_a_take_back_are_not_called_lost(draw, deals):
    simulator, rescued = Simulator(f"klondike-turn{draw}"), 0
    for state in simulator.deal([*NEED_A_TAKE_BACK[draw], *range(2_000_000, 2_000_000 + deals)]):
        if decide(DIRECT, draw, state, new_budget(30_000)) == "unwinnable":
            verdict = solve(Game.from_state(simulator.game, state)).verdict
            assert decide(FULL, draw, state, new_budget(20_000)) in (verdict, "unknown")
            assert plain_search(simulator.rules, state, False, 1000) in (verdict == "winnable", -1)
            rescued += verdict == "winnable"
    assert rescued >= len(NEED_A_TAKE_BACK[draw])


def test_nationale_pruning_changes_no_verdict():
    rules, truths = Simulator("nationale").rules, []
    for number in range(1_000_000, 1_000_150):
        game = Game.deal("nationale", number)
        truths.append(plain_search(rules, game.state(), False, 3000))
        if truths[-1] >= 0:
            assert (solve(game).verdict == "winnable") == truths[-1], number
    assert truths.count(0) >= 5


def test_a_precheck_by_turn_1_changes_no_verdict():
    plain, prechecked = new_budget(), new_budget()
    for state in Simulator("klondike-turn3").deal(range(1_000_000, 1_000_150)):
        budget = new_budget(50_000)
        verdict = decide(RELAXED, 3, state, budget)
        if verdict != "unknown":
            plain.spent[0] += budget.searched
            assert decide(RELAXED, 3, state, prechecked, is_prechecked=True) == verdict
    assert prechecked.searched != plain.searched, "the precheck was never asked"
