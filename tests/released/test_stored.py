"""What users stored with a release opens whole, and goes on."""

import json
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from released.pins import GAMES, any_legal, digest
from sb3_contrib import MaskablePPO

from solitaire_agents import load_agent
from solitaire_agents.sb3 import CardPolicy, SolitaireVecEnv
from solitaire_env import Catalogue, Simulator
from solitaire_env.records import read_games, to_record
from solitaire_experiments.evaluation import evaluate, read_results, write_results
from solitaire_experiments.training import read_run, train

T3 = "klondike-turn3"
ALGORITHMS = ["value", "maskable-ppo"]


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def holds(new, old):
    """Whether some JSON has all that an older one had. Its format may have moved on."""
    if isinstance(old, dict):
        return all(holds(new[key], old[key]) for key in old.keys() - {"format_version"})
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


@pytest.mark.parametrize("name", ["results.json", "several.json"])
def test_results(name, stored):
    write_results("again.json", read_results(stored(name)))
    assert holds(json.loads(Path("again.json").read_text()), json.loads(Path(name).read_text()))


def test_an_unfinished_evaluation_resumes(stored):
    out, records = stored("unfinished.json"), stored("unfinished.jsonl")
    played = json_lines(records)
    assert 0 < len(played) < 260
    after = evaluate(T3, "random", 260, out=out, records=records, resume=True)
    assert after.complete and after.outcomes.startswith(bytes(r["won"] for r in played))
    assert json_lines(records)[: len(played)] == played
    assert [record["number"] for record in json_lines(records)] == list(range(260))


def test_a_catalogue_opens_and_grows(stored, command, pin):
    path = stored("catalogue.npz")
    before = Catalogue.load(T3, path)
    pin.same([before.game, before.budget, before.numbers, before.grades])
    command(f"catalogue --game {T3} --training 13 --out {path} --workers 1")
    assert Catalogue.load(T3, path).grades[:-1].tolist() == before.grades.tolist()
    env = gymnasium.make(GAMES[T3], winnable=True, catalogue=str(path))
    env.reset(seed=0)
    winnable = Simulator(T3).deal(Catalogue.load(T3, path).winnable().tolist())
    assert env.unwrapped.game.state().tolist() in winnable.tolist()


@pytest.mark.parametrize("game", GAMES)
def test_records(game, stored):
    path = stored(f"records-{game}.jsonl")
    written = [{key: r[key] for key in ("position", "moves", "won")} for r in json_lines(path)]
    assert any(record["won"] for record in written)
    assert holds([to_record(each) for each in read_games(path)], written)


@pytest.mark.parametrize("game", GAMES)
def test_an_export_replays_in_its_environment(game, stored):
    folder = stored(f"export-{game}")
    dataset = json.loads((folder / "dataset.json").read_text())
    env = gymnasium.make(dataset["env_id"], **dataset["env_options"])
    (shard,) = (dict(np.load(folder / each["file"])) for each in dataset["shards"])
    games = np.split(np.arange(dataset["steps"]), np.cumsum(shard["lengths"])[:-1])
    for index, steps in enumerate(games):
        observation, info = env.reset(options={"deal": int(shard["deals"][index])})
        for step in steps:
            assert np.array_equal(observation, shard["observations"][step])
            assert np.array_equal(info["action_mask"], shard["masks"][step])
            observation, reward, terminated, _, info = env.step(shard["actions"][step])
            assert (reward, terminated) == (shard["rewards"][step], shard["terminated"][step])
        assert np.array_equal(observation, shard["final_observations"][index])
        assert info["is_success"] == shard["won"][index]


@pytest.mark.parametrize("game", GAMES)
def test_a_new_export_has_the_same_arrays(game, stored, command):
    def layout(folder):
        with np.load(Path(folder, "shard-00000.npz")) as shard:
            return {(name, array.dtype, array.shape[1:]) for name, array in shard.items()}

    command(f"export --game {game} --agent heuristic --deals 1 --out new --workers 1")
    assert layout("new") >= layout(stored(f"export-{game}"))


def plans(policy, positions):
    agent = load_agent(T3, policy)
    return [" ".join(agent.plan(each.view())) for each in positions(T3, every=12)]


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_a_trained_policy(algo, stored, positions, pin):
    run = stored(f"run-{algo}")
    pin.same([plans(policy, positions) for policy in (run, run / "best.safetensors")])


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_a_run_resumes(algo, stored, positions):
    run = stored(f"run-{algo}")
    before, played = read_run(run), plans(run, positions)
    assert before.log == json_lines(run / "log.jsonl") and before.curve
    steps = before.log[-1]["steps"]

    # A finished run writes its policy again, which shows the weights that its checkpoint gave.
    (run / "policy.safetensors").unlink()
    assert train({}, run, resume=True).steps == steps
    assert plans(run, positions) == played

    assert train({"steps": steps + 1}, run, resume=True).steps > steps
    after = read_run(run)
    assert after.log[:-1] == before.log
    assert holds(after.settings, before.settings | {"steps": steps + 1})


def test_an_sb3_model(stored, positions, pin):
    path, simulator = stored("model.zip"), Simulator(T3)
    states = [each.state() for each in positions(T3, every=6)]
    observations, masks = simulator.observe(states), simulator.masks(states)
    model = MaskablePPO.load(path, device="cpu")
    assert isinstance(model.policy, CardPolicy)
    rows, actions = np.nonzero(masks)
    with torch.no_grad():
        values, log_chances, _ = model.policy.evaluate_actions(
            torch.as_tensor(observations[rows]), torch.as_tensor(actions), masks[rows]
        )
    pin.same({"values": values.flatten(), "log chances": log_chances})

    best = model.predict(observations, action_masks=masks, deterministic=True)[0]
    chosen = load_agent(T3, path).choose(observations, masks, np.zeros(len(states), int))
    assert chosen.tolist() == best.tolist()


def test_an_sb3_model_learns_on(stored):
    model = MaskablePPO.load(stored("model.zip"), SolitaireVecEnv(T3, 2), device="cpu")
    before = model.policy.parameters_to_vector()
    assert model.learn(8, reset_num_timesteps=False).num_timesteps == 16
    assert not np.array_equal(model.policy.parameters_to_vector(), before)


@pytest.mark.parametrize("kind", ["single", "wrapped"])
@pytest.mark.parametrize("game", GAMES)
def test_a_pickled_environment(game, kind, stored, pin):
    env = pickle.loads(stored(f"{kind}-{game}.pickle").read_bytes())
    generator, seen = np.random.RandomState(0), []
    so_far = to_record(env.unwrapped.game)
    for _ in range(150):
        observation, *outcome, info = env.step(any_legal(env.unwrapped.action_masks(), generator))
        seen += [observation["observations"] if kind == "wrapped" else observation, *outcome]
        seen += [info.get("deal", -1), " ".join(env.unwrapped.game.moves)]
        if any(outcome[1:]):
            env.reset()
    pin.same([so_far["position"], so_far["moves"], digest(seen)])


@pytest.mark.parametrize("game", GAMES)
def test_a_pickled_batch(game, stored, pin):
    envs = pickle.loads(stored(f"batch-{game}.pickle").read_bytes())
    generator, seen = np.random.RandomState(0), []
    for step in range(100):
        if step == 50:
            envs.set_difficulty("easy")
        *outcome, info = envs.step(any_legal(envs.action_masks(), generator))
        seen += [*outcome, info.get("deal", -1)]
    pin.same(digest(seen))


@pytest.mark.parametrize("game", GAMES)
def test_a_pickled_game(game, stored, pin):
    played = pickle.loads(stored(f"game-{game}.pickle").read_bytes())
    found = {
        "name": played.name,
        "moves": [(move, move.card, move.source, move.target) for move in played.moves],
        "start": played.restarted().to_text(one_line=True),
        "view": played.to_text(view=True, one_line=True),
    }
    played.undo()
    played.play(max(played.legal_moves()))
    pin.same(found | {"later": played.to_text(one_line=True)})
