"""The folders show the design. `make lint` checks the direction of their imports."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("package", ["solitaire_env", "agents", "experiments"])
def test_a_package_has_at_most_ten_modules_at_its_top(package):
    modules = {path.stem for path in (ROOT / package).glob("*.py")} - {"__init__"}
    assert 0 < len(modules) <= 10, f"group some of these in a folder: {sorted(modules)}"
