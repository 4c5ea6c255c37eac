"""Klondike's planning players: `heuristic` and `value` look ahead, and `search` also rolls out."""

import zlib
from typing import Any, NamedTuple

import numpy as np

from solitaire_agents.agent import Line, Planner
from solitaire_agents.games.klondike.board import (
    ALL_CARDS,
    BOARD_FIELDS,
    HOME,
    after,
    board_key,
    load,
    moves_of,
    new_layout,
    read_board,
    store,
)
from solitaire_agents.games.klondike.lookahead import (
    Lookahead,
    Tree,
    line_to,
    look_ahead,
    merit,
    new_tree,
    score,
)
from solitaire_agents.games.klondike.opening import has_unseen_stock, opening_plan
from solitaire_agents.games.klondike.rollouts import Rollouts, roll_out
from solitaire_agents.games.klondike.shorten import shortened
from solitaire_agents.games.klondike.solver import find_steps
from solitaire_agents.models.calibration import Calibration
from solitaire_agents.models.network import Network, sigmoid
from solitaire_agents.search.budget import Budget
from solitaire_env.checks import checked_state
from solitaire_env.compiler import Array, copy_into, jit
from solitaire_env.core.rng import new_generator
from solitaire_env.games.registry import VARIANTS

_ENDS_KEPT = 48  # Many of them are one line, once the steps that can wait are left out.
_LINES_GIVEN = 5
_LONGEST_LINE = 128
_LAST_RESORT_POSITIONS = 20_000


class Choices(NamedTuple):
    """The different lines that the lookahead found, best first, with a row for each."""

    steps: Array
    lengths: Array
    ends: Array
    merits: Array
    scores: Array
    """Of the boards in `ends`, which may stop short of the boards that earned the merits."""


class LookaheadPlayer(Planner):
    def __init__(
        self, draw: int, judge: Any, lookahead: Lookahead, calibration: Calibration
    ) -> None:
        self._draw, self._judge, self._lookahead = draw, judge, lookahead
        self._calibration = calibration

    def lines(self, view: Array) -> list[Line]:
        view = checked_state(VARIANTS[f"klondike-turn{self._draw}"], view)
        if has_unseen_stock(view):
            return [Line(opening_plan(self._draw, view))]
        layout, choices = self._choices(view)
        if not len(choices.lengths):
            _, steps = find_steps(self._draw, view, Budget(_LAST_RESORT_POSITIONS))
            return [] if steps is None or not len(steps) else [self._short_line(view, steps)]
        if load(choices.ends[0]).built == ALL_CARDS:
            line = self._short_line(view, choices.steps[0, : choices.lengths[0]])
            return [line._replace(chance=1.0 if isinstance(self._judge, Network) else None)]
        return [
            Line(
                moves_of(self._draw, view, choices.steps[row, : choices.lengths[row]]),
                self._calibration.corrected(chance),
            )
            for row, chance in self._ranked(view, layout, choices)
        ]

    def _choices(self, view: Array) -> tuple[Array, Choices]:
        layout, tree = new_layout(), new_tree(self._lookahead.positions, _ENDS_KEPT)
        choices = Choices(
            np.empty((_LINES_GIVEN, _LONGEST_LINE), np.int64),
            np.empty(_LINES_GIVEN, np.int64),
            np.empty((_LINES_GIVEN, BOARD_FIELDS), np.int64),
            np.empty(_LINES_GIVEN),
            np.empty(_LINES_GIVEN),
        )
        count = _find_choices(self._judge, self._lookahead, self._draw, view, layout, tree, choices)
        return layout, Choices(*(field[:count] for field in choices))

    def _short_line(self, view: Array, steps: Array) -> Line:
        return Line(moves_of(self._draw, view, shortened(self._draw, view, steps)))

    def _ranked(
        self, view: Array, layout: Array, choices: Choices
    ) -> list[tuple[int, float | None]]:
        if not isinstance(self._judge, Network):
            return [(row, None) for row in range(len(choices.merits))]
        # The network was trained on boards like the best line's end. The others trail by merit.
        logits = choices.scores[0] + choices.merits - choices.merits[0]
        return list(enumerate(map(sigmoid, logits)))


class RolloutPlayer(LookaheadPlayer):
    _TRUST_IN_LOOKAHEAD = 0.2

    def __init__(
        self,
        draw: int,
        network: Network,
        lookahead: Lookahead,
        calibration: Calibration,
        rollouts: Rollouts,
        seed: int,
    ) -> None:
        super().__init__(draw, network, lookahead, calibration)
        self._rollouts, self._seed = rollouts, seed

    def _ranked(
        self, view: Array, layout: Array, choices: Choices
    ) -> list[tuple[int, float | None]]:
        ranked, plan = super()._ranked(view, layout, choices), self._rollouts
        rivals = min(plan.lines, int(np.sum(choices.merits > choices.merits[0] - plan.rivalry)))
        if rivals < 2:
            return ranked
        last_steps = choices.steps[np.arange(rivals), choices.lengths[:rivals] - 1]
        columns, chances = layout[HOME + (last_steps >> 1)], np.zeros(rivals)
        generator = new_generator(self._seed << 32 | zlib.crc32(view.tobytes()))
        tree = new_tree(plan.lookahead.positions)
        roll_out(
            self._judge, plan, layout, choices.ends[:rivals], columns, generator, tree, chances
        )
        estimates = np.array([chance for _, chance in ranked[:rivals]], float)
        chances += self._TRUST_IN_LOOKAHEAD * (estimates - chances)
        return [(row, float(chances[row])) for row in np.argsort(-chances, kind="stable").tolist()]


@jit
def _find_choices(
    judge: Any,
    lookahead: Lookahead,
    draw: int,
    view: Array,
    layout: Array,
    tree: Tree,
    choices: Choices,
) -> int:
    start, count = read_board(draw, view, layout), 0
    for end in tree.ends[: look_ahead(judge, lookahead, layout, start, tree)[0]]:
        steps, board = tree.steps[: line_to(layout, tree, end)], start
        for step in steps:
            board = after(layout, board, step)
        is_new = len(steps) <= _LONGEST_LINE and count < len(choices.lengths)
        for earlier in range(count):
            is_new &= board_key(layout, load(choices.ends[earlier])) != board_key(layout, board)
        if is_new:
            copy_into(choices.steps[count], steps)
            store(choices.ends[count], board)
            choices.lengths[count], choices.merits[count] = len(steps), merit(tree, end)
            choices.scores[count] = score(judge, layout, board)
            count += 1
    return count
