import json
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings, strategies as st
from players import (
    TUNING,
    best_first_wins,
    dealt,
    played_badly,
    played_out,
    reshuffled,
    stored_policy,
)

from solitaire_agents import AGENT_NAMES, PolicyError, hint, load_agent
from solitaire_agents.agent import Policy
from solitaire_agents.games.registry import TOOLKITS
from solitaire_agents.loading import policy_path
from solitaire_agents.models.calibration import calibrated
from solitaire_agents.players import searching
from solitaire_env import GAMES, Simulator
from solitaire_experiments.evaluation.play import play_games

KLONDIKE = ["klondike-turn1", "klondike-turn3"]
SHIPPED = policy_path("klondike-turn3", "value")


@pytest.mark.parametrize(
    ("name", "agent", "deals", "least"),
    [
        ("klondike-turn1", "heuristic", 200, 0.50),
        ("klondike-turn3", "heuristic", 200, 0.25),
        ("nationale", "heuristic", 30, 0.60),
        ("klondike-turn1", "ppo", 100, 0.55),
        ("klondike-turn3", "ppo", 100, 0.22),
        ("klondike-turn1", "value", 100, 0.65),
        ("klondike-turn3", "value", 100, 0.42),
        ("nationale", "value", 30, 0.70),
    ],
)
def test_players_win_their_share(name, agent, deals, least):
    player = load_agent(name, agent)
    wins = sum(played_out(player, dealt(name, TUNING + n)).won for n in range(deals))
    assert wins >= least * deals


def shown_to(agent, ask):
    """Every array that reaches the agent while `ask` uses it."""
    method = "choose" if isinstance(agent, Policy) else "search"
    with mock.patch.object(agent, method, wraps=getattr(agent, method)) as spy:
        ask()
    return [array.tobytes() for call in spy.call_args_list for array in call.args]


@pytest.mark.parametrize("name", KLONDIKE)
@pytest.mark.parametrize("agent", AGENT_NAMES)
def test_no_unseen_card_reaches_an_agent_through_the_harness_or_a_hint(name, agent):
    player, game = load_agent(name, agent), dealt(name, TUNING + 3)

    def shown(game):
        harness = shown_to(player, lambda: list(play_games(player, Simulator(name), [game], 1)))
        hints = shown_to(player, lambda: hint(game, player))
        assert harness and hints
        return harness, hints

    for turn in range(4):
        one, other = reshuffled(game, 2 * turn), reshuffled(game, 2 * turn + 1)
        assert (one.state() != other.state()).any()
        assert shown(one) == shown(other)
        # A hint retraces the moves, and each earlier position must be hidden too.
        plan = load_agent(name, "value").plan(game.view())
        for each in one, other:
            each.play_all(plan[:-1])
        assert shown(one) == shown(other)
        game.play_all(plan)


@pytest.mark.parametrize("name", KLONDIKE)
@pytest.mark.parametrize("winner", [0, 1, -1])
def test_search_plays_the_line_whose_rollouts_win(name, winner, monkeypatch):
    weighed = []

    def roll_out(*arguments):
        chances = arguments[-1]
        chances[winner] = 1
        weighed.append(len(chances))

    monkeypatch.setattr(searching, "roll_out", roll_out)
    search, value = load_agent(name, "search"), load_agent(name, "value")
    for number in range(12):
        view, before = dealt(name, TUNING + number).view(), len(weighed)
        plan = search.plan(view)
        rivals = weighed[-1] if len(weighed) > before else 0
        assert plan == value.lines(view)[winner % rivals if rivals else 0].moves
    assert len(weighed) >= 3


@pytest.mark.parametrize("name", KLONDIKE)
def test_rollouts_tell_good_positions_from_bad(name):
    search, value = load_agent(name, "search"), load_agent(name, "value")
    views = [dealt(name, TUNING + number).view() for number in range(20)]
    chances = np.array([[one.lines(view)[0].chance for one in (search, value)] for view in views])
    assert np.corrcoef(chances.T)[0, 1] > 0.9
    assert abs(np.diff(chances)).mean() < 0.08


@pytest.mark.parametrize("name", KLONDIKE)
def test_the_lookahead_reads_no_face_down_card(name):
    """Self-play gives it whole states, so a peek would be learned."""
    player, game = load_agent(name, "value"), dealt(name, TUNING)
    for seed in range(3):
        assert player.lines(reshuffled(game, seed).state()) == player.lines(game.view())


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(GAMES), st.integers(0, 10**6), st.integers(0, 150))
def test_every_line_is_legal(name, number, moves):
    game = played_badly(name, TUNING + number, moves)
    for agent in "random", "heuristic", "ppo", "value":
        for line in load_agent(name, agent).lines(game.view()):
            assert line.moves and (line.chance is None or 0 <= line.chance <= 1)
            game.copy().play_all(line.moves)


def test_the_learned_value_beats_the_hand_made_score_at_equal_positions():
    simulator = Simulator("nationale")
    network = stored_policy("nationale", policy_path("nationale", "value")).network
    states = simulator.deal(range(TUNING, TUNING + 60))
    learned, hand_made = (
        best_first_wins("nationale", evaluator, states, 4000)
        for evaluator in (network, TOOLKITS["nationale"].heuristic_weights)
    )
    assert learned > hand_made + 10


@pytest.mark.parametrize("agent", ["heuristic", "ppo", "value", "search"])
def test_fair_players_warn_that_they_are_no_thoughtful_baseline(agent):
    with pytest.warns(UserWarning, match="not made to use face-down cards"):
        load_agent("klondike-turn3", agent, thoughtful=True)


def test_random_is_uniform_and_follows_its_seed():
    simulator = Simulator("nationale")
    states = simulator.deal([TUNING] * 4000)
    arguments = simulator.observe(states), simulator.masks(states), np.arange(4000)
    first, again, other = (
        load_agent("nationale", "random", seed=s).choose(*arguments) for s in (1, 1, 2)
    )
    assert (first == again).all() and (first != other).any()
    actions, counts = np.unique(first, return_counts=True)
    assert actions.tolist() == np.flatnonzero(arguments[1][0]).tolist()
    assert counts.max() < 1.4 * counts.min()


def test_shipped_weights_are_small_and_say_how_they_were_made():
    paths = {(name, kind): policy_path(name, kind) for name in GAMES for kind in ("ppo", "value")}
    assert sum(path.stat().st_size for path in paths.values()) < 15e6
    for (name, kind), path in paths.items():
        note = stored_policy(name, path).metadata
        assert (note["kind"], note["game"], note["format_version"]) == (kind, name, 2)
        assert note["command"].startswith("solitaire train") and "seed" in note
        assert 0 < note["training_seconds"] < 3600


def with_metadata(**changes):
    stored = stored_policy("klondike-turn3", SHIPPED)
    note = {"solitaire-env": json.dumps(stored.metadata | changes)}
    return safetensors.numpy.save(stored.network._asdict(), note)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "truncated"),
        (lambda: SHIPPED.read_bytes()[:100], "truncated"),
        (lambda: SHIPPED.read_bytes()[:-1], "truncated"),
        (lambda: b"PK\x03\x04 and no more", "truncated"),
        (lambda: b"a shopping list, and no policy", "foreign"),
        (lambda: safetensors.numpy.save({"weight": np.zeros(3)}), "foreign"),
        (lambda: with_metadata(format_version=3), "newer"),
        (lambda: with_metadata(features="klondike-value-9"), "features that this release lacks"),
        (lambda: with_metadata(layers=[{}, {}]), "layers that this release lacks"),
        (lambda: with_metadata(search={"positions": -1}), "search settings"),
        (lambda: with_metadata(calibration={"value": [50] * 10}), "calibration"),
        (lambda: with_metadata(kind="ppo", features="klondike-actions-1"), "wrong shape"),
        (lambda: policy_path("klondike-turn1", "value").read_bytes(), "another game"),
    ],
)
def test_a_bad_policy_file_is_named_as_such(tmp_path, content, cause):
    (tmp_path / "policy").write_bytes(content())
    with pytest.raises(PolicyError, match=cause):
        load_agent("klondike-turn3", tmp_path / "policy")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_mangled_policy_plays_or_raises_our_error(tmp_path_factory, changes):
    content = bytearray(policy_path("nationale", "value").read_bytes())
    for index, byte in changes:
        content[index] = byte
    path = tmp_path_factory.getbasetemp() / "mangled.safetensors"
    path.write_bytes(content)
    try:
        agent = load_agent("nationale", path)
    except PolicyError as error:
        assert str(path) in str(error)
    else:
        game = dealt("nationale", TUNING)
        game.play_all(agent.plan(game.view()))


def test_shipped_players_need_no_torch(tmp_path):
    (tmp_path / "model.zip").write_bytes(b"PK\x03\x04")
    program = """
import sys
from pathlib import Path
sys.modules["torch"] = None
from solitaire_agents import hint
from solitaire_env import Game
game = Game.deal("klondike-turn3", 1)
game.look_at_stock()
print(hint(game).source, hint(game, "ppo").source, hint(game, "model.zip").fallback)
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert output.startswith("policy policy ") and "needs torch: run `pip install" in output


def test_a_calibration_shifts_chances_between_its_tenths():
    shifts = np.array([10, 6, *[0] * 7, -4])
    corrected = [calibrated(shifts, chance) for chance in (0, 0.05, 0.1, 0.5, 0.975, 1)]
    assert corrected == pytest.approx([0, 0.15, 0.18, 0.5, 0.955, 1])


@pytest.mark.parametrize("name", KLONDIKE)
@pytest.mark.parametrize("player", ["value", "search"])
def test_calibrations_keep_chances_in_order(name, player):
    shifts = stored_policy(name, policy_path(name, player)).calibration(player)
    corrected = [calibrated(shifts, percent / 100) for percent in range(101)]
    assert shifts.any() and corrected == sorted(set(corrected))


def test_the_calibration_and_the_search_settings_come_with_the_weights(tmp_path):
    def lines(**changes):
        (tmp_path / "policy").write_bytes(with_metadata(**changes))
        player = load_agent("klondike-turn3", tmp_path / "policy")
        views = [dealt("klondike-turn3", TUNING + number).view() for number in range(10)]
        return [line for view in views for line in player.lines(view)]

    shifts = stored_policy("klondike-turn3", SHIPPED).calibration("value")
    shipped, raw = lines(), lines(calibration={})
    assert shipped != raw
    assert shipped == [(moves, calibrated(shifts, chance)) for moves, chance in raw]
    assert lines(search={"step_penalty": 5}) != shipped


@pytest.mark.parametrize("name", GAMES)
def test_the_manual_lists_the_feature_blocks(name):
    page = (Path(__file__).parents[3] / "docs" / "models.md").read_text()
    assert TOOLKITS[name].value_features.markdown() in page
