"""Who answers a hint: the policy where it can, then the heuristic, then the solver."""

from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from solitaire_agents.agent import Agent, Line, Planner, Policy, follow_to_progress
from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.loading import AGENT_NAMES, load_agent, policy_files
from solitaire_agents.models.policy_file import PolicyError
from solitaire_agents.players.searching import heuristic_player
from solitaire_agents.search.budget import Cutoff, check_cutoff, new_budget
from solitaire_agents.stateful import NEEDS_HISTORY, StatefulPolicy
from solitaire_env import Game, SolitaireError
from solitaire_env.compiler import Array
from solitaire_env.errors import quoted

Source = Literal["policy", "heuristic", "solver"]
_PROOF_POSITIONS = 20_000


class Advice(NamedTuple):
    lines: list[Line]
    source: Source
    fallback: str | None = None
    proved_lost: bool = False


class Adviser:
    def __init__(self, game: str, agent: Agent | None, fallback: str | None = None) -> None:
        if isinstance(agent, StatefulPolicy):
            agent, fallback = None, NEEDS_HISTORY
        self._game, self._agent, self._fallback = game, agent, fallback
        # Advice depends on the view alone, so remembering it changes nothing but the time taken.
        self._remembered = lru_cache(maxsize=512)(self._advise)

    def advise(self, view: Array) -> Advice:
        return self._remembered(view.tobytes())

    def _advise(self, view_bytes: bytes) -> Advice:
        check_cutoff()
        view, toolkit = np.frombuffer(view_bytes, np.int8).copy(), TOOLKITS[self._game]
        seen, fallback = Game.from_state(self._game, view), self._fallback
        if self._agent is not None:
            lines = _lines_of(self._agent, seen)
            if lines:
                return Advice(lines, "policy")
            fallback = "the policy found no move that makes progress"
        verdict, moves = toolkit.find(view, new_budget(_PROOF_POSITIONS))
        searcher: Source = "heuristic" if seen.has_unknown_cards else "solver"
        if verdict == "unwinnable":
            return Advice([], searcher, self._fallback, proved_lost=True)
        lines = heuristic_player(self._game).lines(view)
        if moves and not lines:
            return Advice([Line(moves)], searcher, fallback)
        return Advice(lines, "heuristic", fallback)


def hasty_advice(seen: Game) -> Advice:
    """For a hint that is out of time: the heuristic's, which takes milliseconds."""
    with Cutoff().applied():
        advice = adviser_for(seen.name, "heuristic").advise(seen.view())
    return advice._replace(fallback="time ran out, so this is the heuristic's quick answer")


def _lines_of(agent: Agent, seen: Game) -> list[Line]:
    if isinstance(agent, Policy) and agent.simulator.moves == "direct":
        opening = TOOLKITS[seen.name].opening(seen.state())
        if opening:
            return [Line(opening)]
    if isinstance(agent, Planner):
        return agent.lines(seen.state())
    return follow_to_progress(seen.name, seen.state(), lambda view, _: agent.plan(view))


def adviser_for(game: str, policy: str | Path | Agent | None) -> Adviser:
    if isinstance(policy, Policy) and policy.simulator.game != game:
        return Adviser(game, None, f"the policy is for another game, {policy.simulator.game}")
    if isinstance(policy, Agent):
        return Adviser(game, policy)
    policy = "value" if policy is None else policy
    if not isinstance(policy, str | Path):
        raise SolitaireError(f"a policy is a name, a path or an agent, not {quoted(policy)}")
    return _loaded_adviser(game, policy, None if policy in AGENT_NAMES else _stamp(game, policy))


def _stamp(game: str, policy: str | Path) -> object:
    """What changes when a policy file is replaced, as it is during training."""
    try:
        statuses = [path.stat() for path in policy_files(game, policy)]
    except (OSError, ValueError):
        return None
    return tuple((status.st_ino, status.st_mtime_ns, status.st_size) for status in statuses)


@lru_cache(maxsize=32)
def _loaded_adviser(game: str, policy: str | Path, _stamp: object) -> Adviser:
    try:
        return Adviser(game, None if policy == "heuristic" else load_agent(game, policy))
    except PolicyError as error:
        return Adviser(game, None, str(error))
