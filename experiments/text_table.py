"""Rows and columns as plain text."""

import io

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_NEVER_WRAP = 100_000


def text_table(headings: list[str], rows: list[list[str]]) -> str:
    """Names at the left and figures at the right. No rows give no text."""
    if not rows:
        return ""
    first, *others = map(Text, headings)
    figures = (Column(heading, justify="right") for heading in others)
    table = Table(Column(first), *figures, box=None, pad_edge=False)
    for row in rows:
        # A `Text` is never read as markup or emoji, and `repr` disarms control characters.
        table.add_row(*(Text(cell if cell.isprintable() else repr(cell)) for cell in row))
    output = io.StringIO()
    console = Console(
        file=output, width=_NEVER_WRAP, color_system=None, force_terminal=False, force_jupyter=False
    )
    console.print(table)
    return output.getvalue().removesuffix("\n")
