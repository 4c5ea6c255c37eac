"""A policy file of format 1 means what it did.

Features have no public call. With random weights in every row, a changed feature changes the play.
"""

import json

import numpy as np
import pytest
from released.pins import GAMES, digest
from safetensors.numpy import save_file

from solitaire_agents import load_agent
from solitaire_env import Simulator

ROWS = {
    "klondike-turn1": {"value": 25_890, "ppo": 32_000},
    "klondike-turn3": {"value": 25_890, "ppo": 32_000},
    "nationale": {"value": 5_330, "ppo": 46_080},
}
# 0.1.0 wrongly added the shipped networks' calibration, in points, to every policy's chances.
SHIFTS = {
    "klondike-turn1": (10, 8, 6, 4, 3, 1, 1, 0, 0, 0),
    "klondike-turn3": (5, 4, 2, 2, 3, 2, 1, 1, 1, 0),
}


def random_policy(folder, game, kind, moves="direct", sparse=False):
    # Small multiples of a power of two add up exactly, in any order and on any processor.
    generator, rows = np.random.RandomState(0), ROWS[game][kind]
    tensors = {
        "embeddings": (generator.randint(-16, 17, (rows, 64), np.int8) / 256).astype(np.float16),
        "head": (generator.randint(-64, 65, 64, np.int8) / 128).astype(np.float32),
    }
    if sparse:
        used = np.flatnonzero(generator.random_sample(rows) < 0.5).astype(np.int32)
        tensors |= {"embeddings": tensors["embeddings"][used], "rows": used}
    note = {"format_version": 1, "kind": kind, "game": game, "environment": GAMES[game]}
    note |= {"moves": moves, "thoughtful": False}
    note |= {"command": "", "seed": 0, "steps": 0, "training_seconds": 0}
    save_file(tensors, folder / "policy.safetensors", {"solitaire-env": json.dumps(note)})
    return load_agent(game, folder / "policy.safetensors")


def unshifted(game, chance):
    raw = np.array([0, *np.arange(0.05, 1, 0.1), 1])
    return chance and float(np.interp(chance, raw + np.array([0, *SHIFTS[game], 0]) / 100, raw))


@pytest.mark.parametrize("game", SHIFTS)
def test_klondike_value(game, positions, tmp_path, pin):
    agent = random_policy(tmp_path, game, "value")
    answers = [agent.lines(each.view()) for each in positions(game, every=8)]
    found = [[(" ".join(line.moves), line.chance) for line in lines] for lines in answers]
    pin.same([[(plan, unshifted(game, p)) for plan, p in lines] for lines in found], found)


def test_nationale_value(positions, tmp_path, pin):
    agent = random_policy(tmp_path, "nationale", "value")
    answers = [agent.lines(each.view()) for each in positions("nationale", every=90)]
    pin.same([[(" ".join(line.moves), line.chance) for line in lines] for lines in answers])


@pytest.mark.parametrize("sparse", [False, True], ids=["whole", "sparse"])
@pytest.mark.parametrize("moves", ["direct", "table"])
@pytest.mark.parametrize("game", GAMES)
def test_ppo(game, moves, sparse, positions, tmp_path, pin):
    agent, simulator = random_policy(tmp_path, game, "ppo", moves, sparse), Simulator(game, moves)
    games = list(positions(game, every=2))
    states = [each.state() for each in games]
    steps = np.arange(len(states))
    actions = agent.choose(simulator.observe(states), simulator.masks(states), steps)
    plans = [" ".join(agent.plan(each.view())) for each in games[::40]]
    pin.same({"actions": actions, "plans": digest(plans)})
