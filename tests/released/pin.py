"""Pin a release: store its files, and record what it does. README.md says how to run this."""

import base64
import json
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import gymnasium
import numpy as np
import torch
from pins import GAMES, RECORDING, any_legal
from sb3_contrib import MaskablePPO

import solitaire_env
from solitaire_agents.sb3 import CardPolicy, SolitaireVecEnv
from solitaire_env import DictObservation, Game
from solitaire_experiments.cli import main
from solitaire_experiments.evaluation import evaluate

HERE = Path(__file__).resolve().parent


def solitaire(text):
    assert main(text.split()) == 0


def store_results():
    for game in GAMES:
        play = f"--game {game} --agent value --workers 1"
        solitaire(f"evaluate {play} --deals 5 --records records-{game}.jsonl")
        solitaire(f"export {play} --deals 3 --out export-{game}")
    play = "evaluate --game klondike-turn3 --deals 20 --workers 1"
    solitaire(f"{play} --agent value --out results.json")
    solitaire(f"{play} --agent a=random --agent a=ppo --agent heuristic --out several.json")
    solitaire("catalogue --game klondike-turn3 --training 12 --out catalogue.npz --workers 1")

    def interrupt(results):
        raise KeyboardInterrupt

    files = {"out": "unfinished.json", "records": "unfinished.jsonl"}
    with suppress(KeyboardInterrupt):
        evaluate("klondike-turn3", "random", 260, progress=interrupt, **files)


def store_pickles():
    generator = np.random.RandomState(0)
    for game, env_id in GAMES.items():
        singles = {
            "single": gymnasium.make(env_id, max_episode_steps=60),
            "wrapped": DictObservation(gymnasium.make(env_id, moves="table", reward="sparse")),
        }
        for env in singles.values():
            _, info = env.reset(seed=5)
            for step in range(4):
                info = env.step(any_legal(info["action_mask"], generator))[-1]
                if step == 1:  # Asking for the game leaves one in the pickle.
                    assert env.unwrapped.game.moves
        pool = {"deals": range(2_000_000, 2_000_200), "winnable": True}
        batch = gymnasium.make_vec(env_id, 3, max_episode_steps=30, **pool)
        _, info = batch.reset(seed=5)
        for _ in range(4):
            info = batch.step(any_legal(info["action_mask"], generator))[-1]
        played = Game.deal(game, 7)
        for _ in range(9):
            played.play(min(played.legal_moves()))
        for kind, each in (singles | {"batch": batch, "game": played}).items():
            Path(f"{kind}-{game}.pickle").write_bytes(pickle.dumps(each))


@contextmanager
def repeating_first_weights():
    """Random first weights would fill megabytes. These repeat every 61 rows, and so compress."""
    rows = np.random.RandomState(0).normal(0, 0.05, (61, 64)).astype(np.float32)

    class Repeating(np.random.Generator):
        def normal(self, mean, deviation, size):
            return np.resize(rows, size)

    def repeat(tensor, *_, **__):
        tensor.data.copy_(torch.as_tensor(np.resize(rows, tensor.shape)))
        return tensor

    with (
        patch("numpy.random.default_rng", lambda seed=None: Repeating(np.random.PCG64(seed))),
        patch("torch.nn.init.normal_", repeat),
    ):
        yield


def store_learning():
    train = "train --game klondike-turn3 --steps 1 --eval-games 2"
    rollout = "--set num_envs=2 --set n_steps=4 --set batch_size=8"
    with repeating_first_weights():
        solitaire(f"{train} --algo value --set games=1 --out run-value")
        solitaire(f"{train} --algo maskable-ppo {rollout} --out run-maskable-ppo")
        env = SolitaireVecEnv("klondike-turn3", 2)
        MaskablePPO(CardPolicy, env, n_steps=4, batch_size=8, seed=0).learn(8).save("model.zip")


def check_for_local_paths(folder):
    with zipfile.ZipFile(folder / "model.zip") as model:
        fields = [each for each in json.loads(model.read("data")).values() if type(each) is dict]
    contents = [base64.b64decode(each.get(":serialized:", "")) for each in fields]
    contents += [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for place in folder, HERE, sys.prefix, Path(solitaire_env.__file__).resolve().parents[1]:
        assert not any(os.fsencode(place) in content for content in contents), place


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def store(archive):
    with tempfile.TemporaryDirectory() as name, chdir(name):
        store_results()
        store_pickles()
        store_learning()
        check_for_local_paths(Path(name))
        archive.parent.mkdir(exist_ok=True)
        with tarfile.open(archive, "x:xz") as packed:
            for path in sorted(Path().iterdir()):
                packed.add(path, filter=anonymous)


if __name__ == "__main__":
    release, *pytest_arguments = sys.argv[1:]
    print(f"Pinning {Path(solitaire_env.__file__).parent} as {release}")
    archive = HERE / "stored" / f"{release}.tar.xz"
    if not archive.exists():
        store(archive)
    tests = [sys.executable, "-P", "-m", "pytest", HERE, *pytest_arguments]
    sys.exit(subprocess.run(tests, env=os.environ | {RECORDING: "1"}).returncode)
