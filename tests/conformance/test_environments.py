"""Actions, observations and batches, and that none of them gives an unseen card away."""

import gymnasium
import numpy as np
from hypothesis import given, settings, strategies as st
from sample_games import env_id, games, random_actions, with_other_unseen_cards

from solitaire_env import Simulator, SolitaireError
from solitaire_env.core import operations


def legal_lines(simulator, game):
    """The moves of each legal action but the one that concedes."""
    actions = np.flatnonzero(simulator.masks([game.state()])[0][:-1]).tolist()
    return {action: simulator.action_to_moves(game.state(), action) for action in actions}


@settings(max_examples=30)
@given(data=st.data(), moves=st.sampled_from(["direct", "table"]))
def test_an_action_does_what_its_moves_do(name, data, moves):
    game = data.draw(games([name]))
    env = gymnasium.make(env_id(game.name), moves=moves).unwrapped
    env.reset(options={"position": game.to_text()})
    simulator, start = env.simulator, env.game
    for action, line in list(legal_lines(simulator, start).items())[::-1][:8]:
        assert len(line) <= game.variant.table.max_action_moves
        after = start.copy()
        after.play_all(line)
        env.reset(options={"position": game.to_text()})
        assert env.action_to_moves(action) == line
        assert env.moves_to_action(line) == env.moves_to_action(line[-1]) == action
        observation, *_ = env.step(action)
        assert (simulator.step([start.state()], [action])[0] == after.state()).all()
        assert (observation == simulator.observe([after.state()])[0]).all()
        assert env.game.moves == tuple(line)


@settings(max_examples=40)
@given(data=st.data(), moves=st.sampled_from(["direct", "table"]))
def test_unseen_cards_change_nothing(name, data, moves):
    game = data.draw(games([name]))
    if moves == "direct":
        game.look_at_stock()
    other = with_other_unseen_cards(game, seed=1)
    assert other.to_text(view=True) == game.to_text(view=True)
    seen = []
    for each in game, other:
        env = gymnasium.make(env_id(game.name), moves=moves, render_mode="ansi")
        observation, info = env.reset(options={"position": each.to_text()})
        *stepped, later = env.step(int(info["action_mask"].argmin()))
        seen.append([observation, info, stepped, later, env.render(), each.legal_moves()])
    np.testing.assert_equal(*seen)
    assert (Simulator(game.name, moves).observe([game.view()])[0] == seen[0][0]).all()


@settings(max_examples=70)
@given(data=st.data(), moves=st.sampled_from(["direct", "table"]), thoughtful=st.booleans())
def test_the_observation_holds_the_whole_view_and_the_mask(name, data, moves, thoughtful):
    game = data.draw(games([name]))
    if moves == "direct":
        game.look_at_stock()
    simulator = Simulator(game.name, moves, thoughtful and game.variant.hides_cards)
    observation, restored = simulator.observe([game.state()])[0], game.state()
    assert observation.max() <= game.variant.largest_count
    assert operations.restore(simulator.rules, observation, restored)
    if simulator.thoughtful:
        game.look_at_stock()
    assert (restored == simulator.views([game.state()])[0]).all()
    assert (simulator.tensors(observation)["action_mask"] == simulator.masks([game.state()])).all()
    assert simulator.masks([game.state()]).any()


def test_keys_tell_positions_apart(name):
    simulator = Simulator(name)
    states = simulator.deal(range(2000))
    assert len(set(simulator.keys(states).tolist())) == len(np.unique(states, axis=0)) > 1900


@settings(max_examples=100)
@given(
    data=st.data(),
    changes=st.lists(st.tuples(st.integers(0, 127), st.integers(-128, 127)), max_size=2),
)
def test_a_damaged_state_is_refused_or_safe(name, data, changes):
    game = data.draw(games([name]))
    state = game.state()
    for index, value in changes:
        state[(-index if index % 2 else index) % len(state)] = value
    for moves in "direct", "table":
        simulator = Simulator(game.name, moves)
        try:
            actions = np.flatnonzero(simulator.masks([state])[0])
        except SolitaireError as error:
            assert "not a possible position" in str(error)
            return
        states = simulator.sample(state, len(actions), seed=0)
        chosen = simulator.masks(states).argmax(axis=1)
        assert simulator.masks(simulator.step(states, chosen)).any(axis=1).all()


def test_a_batch_steps_as_the_simulator_does(name):
    simulator, randomness = Simulator(name), np.random.default_rng(0)
    envs = gymnasium.make_vec(env_id(name), 8, deals=range(8), once=True)
    observations, _ = envs.reset()
    states, playing = simulator.deal(range(8)), np.ones(8, bool)
    for _ in range(20):
        assert (observations == simulator.observe(states))[playing].all()
        actions = random_actions(simulator.masks(states), randomness)
        states = simulator.step(states, actions)
        observations, _, terminated, *_ = envs.step(actions)
        assert (terminated == simulator.ended(states))[playing].all()
        playing &= ~terminated
