"""Luck-adjusted win rates: unbiased, less noisy, and kept like any other result."""

import csv
import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from players import TUNING

from solitaire_agents import load_agent
from solitaire_agents.reviews.luck import LuckMeter
from solitaire_env import Game, SolitaireError
from solitaire_experiments.evaluation import compare, differences, evaluate, read_results
from solitaire_experiments.evaluation.luck import adjusted_difference, adjusted_rate

NAME = "klondike-turn1"


def test_the_estimate_is_exactly_unbiased_even_over_three_games():
    luck, won, odds = np.array([-0.6, 0.2, 0.2]), np.array([0, 0, 1]), np.array([0.25, 0.15, 0.6])
    every_sample = map(list, itertools.product(range(3), repeat=3))
    mean = sum(odds[n].prod() * adjusted_rate(won[n], luck[n]).win_rate for n in every_sample)
    assert odds @ luck == pytest.approx(0) and mean == pytest.approx(0.6)


@pytest.mark.parametrize("rate", [0.05, 0.5])
def test_the_intervals_cover_the_truth_95_times_in_100(rate):
    generator, covered = np.random.default_rng(0), []
    for _ in range(1000):
        cards, rates = generator.random((200, 1)), np.array([rate, 0.9 * rate])
        won = np.where(generator.random((200, 2)) < 0.8, cards, generator.random((200, 2))) < rates
        luck = won - rates + generator.normal(0, 0.2, (200, 2))
        alone, paired = adjusted_rate(won[:, 0], luck[:, 0]), adjusted_difference(won, luck)
        truths = (alone.interval, rate), (paired.interval, 0.1 * rate)
        covered.append([low < truth < high for (low, high), truth in truths])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.03)


def test_a_stock_that_was_never_looked_at_is_part_of_the_deal():
    game = Game.deal(NAME, TUNING)
    for _ in range(5):
        game.play_all(load_agent(NAME, "heuristic").plan(game.view()))
    looked, meter = game.copy(), LuckMeter(NAME)
    looked.look_at_stock()
    assert meter.measure(game) == meter.measure(looked) != 0
    assert game.to_text(view=True) != looked.to_text(view=True)


def test_the_noise_falls_and_the_plain_results_stay():
    agents, options = ["value", "heuristic"], {"split": "tuning"}
    results = compare(NAME, agents, 40, luck_adjusted=True, **options)
    plain = evaluate(NAME, "value", 40, **options)
    assert (plain.outcomes, plain.luck_adjusted) == (results[0].outcomes, None)
    adjusted = results[0].luck_adjusted
    assert adjusted.variance_ratio < 0.5 and np.ptp(adjusted.interval) < np.ptp(plain.interval)
    assert abs(np.mean(results[0].luck)) < 3 * np.std(results[0].luck) / 40**0.5
    (pair,), (half_measured,) = differences(results), differences([plain, results[1]])
    assert pair.luck_adjusted.interval[0] < pair.difference < pair.luck_adjusted.interval[1]
    assert half_measured.luck_adjusted is None


@pytest.mark.parametrize("moves", ["direct", "table"])
def test_it_repeats_for_any_workers_and_after_a_stop(tmp_path, moves):
    out, options = tmp_path / "out.json", {"luck_adjusted": True, "moves": moves}

    def stop(results):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate(NAME, "heuristic", 12, out=out, progress=stop, **options)
    with pytest.raises(SolitaireError, match="cannot resume with luck_adjusted = False"):
        evaluate(NAME, "heuristic", 12, out=out, resume=True, moves=moves)
    evaluate(NAME, "heuristic", 12, out=out, resume=True, **options)
    (resumed,) = read_results(out)
    whole = evaluate(NAME, "heuristic", 12, workers=1 + (moves == "direct"), **options)
    assert (resumed.luck, resumed.luck_adjusted) == (whole.luck, whole.luck_adjusted)


def test_the_command_shows_it_beside_the_plain_rate(solitaire):
    options = f"--game {NAME} --deals 20 --workers 1 --luck-adjusted --out a.json --csv a.csv"
    text = solitaire(f"evaluate --agent random --agent ppo {options}").out
    stored = solitaire("compare a.json --json").json
    result = stored["results"][1]
    assert f"{result['win_rate']:.1%}" in text and text.count("luck-adjusted") == 2
    assert "{:.1%} to {:.1%}".format(*result["luck_adjusted"]["interval"]) in text
    assert stored["differences"][0]["luck_adjusted"]["difference"] < 0
    _, row = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert float(row["luck_adjusted_win_rate"]) == result["luck_adjusted"]["win_rate"]
    result["luck"] = result["luck"][:16]
    Path("a.json").write_text(json.dumps(stored))
    assert "its luck is not a number for each game" in solitaire("compare a.json").refusal


@pytest.mark.parametrize(
    ("game", "deals", "options", "cause"),
    [
        ("nationale", 5, {}, "nationale has none"),
        (NAME, 5, {"thoughtful": True}, "--thoughtful shows them"),
        (NAME, [1, 5, 9], {}, "needs a count of deals"),
    ],
)
def test_what_has_no_fair_luck_is_refused(game, deals, options, cause):
    with pytest.raises(SolitaireError, match=cause):
        evaluate(game, "random", deals, luck_adjusted=True, **options)
