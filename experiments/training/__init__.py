"""Training runs: a learner, a budget, and a folder from which both can be resumed."""

from solitaire_experiments.runtime.run_folder import Run, read_run
from solitaire_experiments.training.loop import Summary, train
from solitaire_experiments.training.settings import read_settings

__all__ = ["Run", "Summary", "read_run", "read_settings", "train"]
