"""The benchmark's table says what its results files do."""

from pathlib import Path

import pytest

from solitaire_env.games.registry import variant_named
from solitaire_experiments.evaluation import methods, read_results
from solitaire_experiments.report.inputs import BENCHMARK, read_inputs
from solitaire_experiments.report.wording import rate_text
from solitaire_experiments.training import read_settings
from solitaire_experiments.training.settings import Settings

ROOT = Path(__file__).parents[3]
SETTINGS = sorted((ROOT / "experiments/settings/benchmark").glob("*.toml"))


def table(folder):
    rows = ["| Game | Baseline | Win rate | Each seed | Deals a seed |", "|---|---|--:|--:|--:|"]
    for cell in SETTINGS:
        files = sorted(folder.glob(f"{cell.stem}-*.json"))
        results = [result for file in files for result in read_results(file)]
        if not results:
            continue
        assert all(each.complete and each.protocol.split == "test" for each in results)
        first, seeds = results[0], ", ".join(f"{each.win_rate:.1%}" for each in results)
        rate = rate_text(first.win_rate, first.interval)
        if len(results) > 1:
            (method,) = methods(results)
            rate = rate_text(method.mean, method.interval)
        title = variant_named(first.protocol.game).title
        rows.append(f"| {title} | `{first.method}` | {rate} | {seeds} | {first.games:,} |")
    return "\n".join(rows)


@pytest.mark.parametrize(("mark", "folder"), [("baselines", "."), ("longer", "longer")])
def test_the_tables_are_those_of_the_results(mark, folder):
    expected = f"<!-- {mark}: start -->\n\n{table(BENCHMARK / folder)}\n\n<!-- {mark}: end -->"
    assert expected in (ROOT / "docs/benchmark.md").read_text(encoding="utf-8"), expected


@pytest.mark.parametrize("path", SETTINGS, ids=lambda path: path.stem)
def test_the_settings_keep_to_the_track(path):
    settings = Settings.checked(read_settings(path))
    assert path.stem.startswith(settings.game) and settings.steps == 1_000_000
    assert not settings.curriculum and settings.start_from is None
    assert settings.environment.keys() <= {"reward", "max_episode_steps"}


def test_the_main_table_leaves_the_benchmark_out():
    ours, benchmark = (read_inputs(paths)[0] for paths in ([], [BENCHMARK]))
    assert benchmark and not {each.method for each in ours} & {each.method for each in benchmark}
