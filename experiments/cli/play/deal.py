"""`solitaire deal`."""

import sys
from typing import Annotated

from typer import Option

from solitaire_experiments.cli.options import CatalogueFile, Json, RequiredGame
from solitaire_experiments.cli.output import board, say, show


def deal(
    game: RequiredGame,
    number: Annotated[
        int | None,
        Option(help="The deal's number, or where to start looking for a winnable one."),
    ] = None,
    winnable: Annotated[bool, Option("--winnable", help="A deal that can be won.")] = False,
    difficulty: Annotated[str | None, Option(help="A winnable one: easy, medium or hard.")] = None,
    split: Annotated[
        str, Option(help="Without --number: draw from test, tuning or training.")
    ] = "training",
    catalogue: CatalogueFile = None,
    form: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="Write it for another program: {formats}."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Print a deal: any, by number, winnable or by difficulty."""
    import secrets

    from solitaire_env import Game
    from solitaire_experiments.deals.catalogues import pick_winnable
    from solitaire_experiments.deals.selection import split_named

    numbers, grade = split_named(split), None
    if winnable or difficulty is not None:
        chosen, grade = pick_winnable(game, difficulty, number, split, catalogue)
        if number not in (None, chosen):
            say(f"deal {number} is not listed as {difficulty or 'winnable'}; the next is {chosen}")
    else:
        chosen = secrets.choice(numbers) if number is None else number
    dealt = Game.deal(game, chosen)
    text = (
        f"# {dealt.variant.title}, deal {chosen}{f', {grade}' if grade else ''}\n{dealt.to_text()}"
    )
    if sys.stdout.isatty():  # Elsewhere the output stays a position that other commands can read.
        text = f"{board(dealt)}\n\n{text}"
    position = dealt.to_text(one_line=True)
    result = {"position": position, "number": chosen, "game": dealt.name, "difficulty": grade}
    if form is not None:
        text = result["exported"] = dealt.export(form)
    show(result, text, as_json)
