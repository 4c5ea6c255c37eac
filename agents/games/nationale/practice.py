"""Lessons for Nationale's value network, from searches that found a win.

The value only orders a search, so it is taught by pairs: a position on the way to the win should
outrank one that the search was drawn to in vain, its own siblings, and those that came before it.
"""

from typing import Any

import numpy as np

from solitaire_agents.games.nationale.best_first import BestFirstSearch
from solitaire_agents.games.nationale.features import list_features
from solitaire_agents.games.nationale.scores import prior
from solitaire_agents.models.adagrad import Samples
from solitaire_agents.search.budget import Budget
from solitaire_env.compiler import Array, jit

_PAIRS_OF_A_KIND = 48
_KINDS = 3
SAMPLES_A_GAME = 2 * _KINDS * _PAIRS_OF_A_KIND
_FARTHEST_AHEAD = 30


def practise(judge: Any, state: Array, positions: int, samples: Samples, first: int) -> int:
    """Search one deal, and write its pairs from row `first` on. Return the win's length, or 0."""
    search = BestFirstSearch(judge, state, Budget(positions))
    if search.verdict != "winnable" or not search.best:
        return 0
    generator = np.random.default_rng(state.view(np.uint8))
    tree, path = search.tree, search.path()
    # The nodes that were expanded, in that order, and for each the path's node that was waiting.
    parents = tree.parents[1 : search.size]
    expanded = parents[np.flatnonzero(np.diff(parents, prepend=-1))]
    on_path = np.isin(expanded, path)
    waiting = path[np.cumsum(on_path)[~on_path].clip(max=len(path) - 1)]
    pairs = []
    if len(waiting):
        # Each place where the search strayed counts for the root of its cost, not for all of it.
        weights = np.bincount(waiting)[waiting] ** -0.5
        count = min(_PAIRS_OF_A_KIND, len(waiting))
        strays = generator.choice(len(waiting), count, p=weights / weights.sum())
        pairs.append((tree.states[waiting[strays]], tree.states[expanded[~on_path][strays]]))

    siblings = np.flatnonzero(np.isin(parents, path)) + 1
    siblings = generator.choice(siblings, _PAIRS_OF_A_KIND)
    chosen = path[np.searchsorted(path, tree.parents[siblings]) + 1]
    pairs.append((tree.states[chosen], tree.states[siblings]))

    earlier = generator.integers(len(path) - 1, size=_PAIRS_OF_A_KIND)
    later = earlier + generator.integers(1, _FARTHEST_AHEAD, size=_PAIRS_OF_A_KIND)
    pairs.append((tree.states[path[later.clip(max=len(path) - 1)]], tree.states[path[earlier]]))

    better, worse = map(np.concatenate, zip(*pairs, strict=True))
    _write_pairs(better, worse, samples, first)
    return len(path) - 1


@jit
def _write_pairs(better: Array, worse: Array, samples: Samples, first: int) -> None:
    for pair in range(len(better)):
        row = first + 2 * pair
        samples.counts[row] = list_features(better[pair], samples.features[row])
        samples.counts[row + 1] = list_features(worse[pair], samples.features[row + 1])
        samples.targets[row], samples.negatives[row] = 1.0, row + 1
        samples.offsets[row] = prior(better[pair]) - prior(worse[pair])
