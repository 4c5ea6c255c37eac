"""`solitaire compile`."""

from typing import Annotated

from typer import Option

from solitaire_experiments.cli.options import Json
from solitaire_experiments.cli.output import say, show


def compile(
    games: Annotated[
        list[str] | None,
        Option("--game", metavar="GAME", help="{games}. Repeatable.  [default: all]"),
    ] = None,
    hints_only: Annotated[
        bool, Option("--hints-only", help="Leave out the environments and the other agents.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Fill the cache of compiled kernels, as when building an image."""
    import time

    from solitaire_env import GAMES
    from solitaire_env.games.registry import variant_named
    from solitaire_experiments.compiling import compile_all, compile_hints

    names, began = [variant_named(game).name for game in games or GAMES], time.monotonic()
    for name in names:
        say(f"preparing {name}")
        compile_hints(name)
        if not hints_only:
            compile_all(name)
    seconds = round(time.monotonic() - began, 1)
    show({"games": names, "seconds": seconds}, f"Ready in {seconds} s: {', '.join(names)}", as_json)
