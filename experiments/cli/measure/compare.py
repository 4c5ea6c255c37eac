"""`solitaire compare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from solitaire_experiments.cli.options import CsvFile, Json
from solitaire_experiments.cli.output import show


def compare(
    files: Annotated[list[Path], Argument(help="Files from `solitaire evaluate --out`.")],
    csv: CsvFile = None,
    as_json: Json = False,
) -> None:
    """Compare saved results, wherever they have deals in common."""
    from solitaire_experiments.evaluation import read_results, results_text, write_csv
    from solitaire_experiments.evaluation.output.files import to_json
    from solitaire_experiments.runtime.paths import check_paths

    check_paths([("the results", file) for file in files], [("--csv", csv)])
    results = [result for file in dict.fromkeys(files) for result in read_results(file)]
    show(to_json(results), results_text(results), as_json)
    if csv:
        write_csv(csv, results)
