"""The code in the manual and the examples runs as it is printed, on smaller budgets."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from solitaire_experiments.evaluation import compare, evaluate, read_results
from solitaire_experiments.training import read_settings
from solitaire_experiments.training.settings import Settings

ROOT = Path(__file__).parents[2]
SMALLER = {
    r"--deals \d+": "--deals 10 --workers 1",
    r"--minutes \d+": "--steps 1",
    r"\b[23]00_000\b": "1",
}
TUTORIAL = "docs/tutorial.md"
PRINTED = {
    "README.md": r"0\.\d+ \(0\.",
    "docs/environments.md": r"won [1-9]\d* of 1000\nrandom play wins",
    "docs/evaluation.md": "win.rate",
    "docs/formats.md": r"t2: \?\? \|",
    "docs/hints.md": "AC:t3-f Put the Ace of clubs",
    "docs/solver.md": r"^(un)?winnable \d+ \d+",
    "docs/training.md": "win.rate",
}


def blocks(page):
    text = (ROOT / page).read_text()
    for budget, smaller in SMALLER.items():
        text = re.sub(budget, smaller, text)
    return re.findall(r"^```(\w+)\n(.*?)^```", text.replace("\\\n", ""), re.DOTALL | re.MULTILINE)


def test_the_tutorial(solitaire, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for language, code in blocks(TUTORIAL):
        if named := re.match(r"# (\w+\.py)\n", code):
            Path(named[1]).write_text(code)
        elif language == "python":
            exec(code, {})
        elif (words := shlex.split(code))[0] == "python":
            runpy.run_path(words[1])
        else:
            outcome = solitaire(*words[1:])
            assert outcome.status == 0, outcome.err
    results = read_results("results.json")
    assert [(each.games, each.illegal_actions) for each in results] == [(10, 0)] * 6
    assert list(Path("report").glob("*.html")) and list(Path("report").glob("*.png"))

    from sb3_contrib import MaskablePPO

    in_memory = evaluate("klondike-turn1", MaskablePPO.load("mlp-0.zip"), 10)
    assert (in_memory.outcomes, in_memory.illegal_actions) == (results[0].outcomes, 0)


def pages_with_python():
    paths = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    pages = [path.relative_to(ROOT).as_posix() for path in paths]
    return [page for page in pages if page != TUTORIAL and "python" in dict(blocks(page))]


@pytest.mark.parametrize("page", pages_with_python())
def test_the_python_on_every_page(solitaire, capsys, page):
    """A page's blocks run in order and share their names, as in a reader's session."""
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page, "exec"), names)
        elif code.startswith("solitaire export"):  # The code after it reads what it writes.
            outcome = solitaire(*shlex.split(code.splitlines()[0])[1:])
            assert outcome.status == 0, outcome.err
    assert re.search(PRINTED.get(page, ""), capsys.readouterr().out)


def test_the_sample_settings(tmp_path):
    (tmp_path / "mine.toml").write_text(dict(blocks("docs/training.md"))["toml"])
    assert Settings.checked(read_settings(tmp_path / "mine.toml")).curriculum


def test_the_monte_carlo_player_beats_chance():
    player = f"{ROOT / 'examples' / 'monte_carlo.py'}:MonteCarlo"
    searching, random = compare("klondike-turn1", [player, "random"], 10)
    assert searching.wins > random.wins
    assert searching.illegal_actions == searching.truncated_games == 0


def test_the_tree_search_beats_chance():
    player = f"{ROOT / 'examples' / 'mcts.py'}:TreeSearch"
    searching, random = compare("klondike-turn1", [player, "random"], 4)
    assert searching.wins > random.wins
    assert searching.illegal_actions == searching.truncated_games == 0


def test_the_example_of_ppo_without_masks_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "ppo_without_masks.py"))["main"](1, 5)
    assert "PPO (random move if illegal)" in capsys.readouterr().out
