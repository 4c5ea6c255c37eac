"""The results as one Markdown table, and putting it into a document."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from solitaire_env import SolitaireError
from solitaire_env.text.files import read_text
from solitaire_experiments.report.baselines import Published
from solitaire_experiments.report.summary import Entry, GameSummary
from solitaire_experiments.report.wording import TERMS, duration, rate_text

START, END = "<!-- results: start -->", "<!-- results: end -->"
_NOTHING = "\N{EN DASH}"

Item = TypeVar("Item")


def results_table(summaries: list[GameSummary]) -> str:
    """A column for each game; a row for each agent, published player and the ceiling."""
    summaries = [summary for summary in summaries if summary.entries]
    ours: dict[str, dict[str, Entry]] = {}
    theirs: dict[str, dict[str, Published]] = {}
    for summary in summaries:
        for entry in summary.entries:
            ours.setdefault(_escaped(entry.name), {})[summary.game] = entry
        for figure in summary.published_players:
            theirs.setdefault(f"[{figure.name}]({figure.url})", {})[summary.game] = figure
    ceilings = {summary.game: summary.ceiling for summary in summaries if summary.ceiling}

    def cells(items: Mapping[str, Item], text: Callable[[Item], str]) -> list[str]:
        return [text(items[each.game]) if each.game in items else _NOTHING for each in summaries]

    def joined(items: Mapping[str, Item], text: Callable[[Item], str]) -> str:
        is_shared = len({text(item) for item in items.values()}) == 1
        return text(next(iter(items.values()))) if is_shared else " / ".join(cells(items, text))

    rows = [
        ["Player", *(summary.title for summary in summaries), "Deals", "CPU a game"],
        ["---", *["--:"] * (len(summaries) + 2)],
    ]
    for name, entries in ours.items():
        rates = cells(entries, lambda entry: rate_text(entry.rate, entry.interval))
        deals = joined(entries, lambda entry: f"{entry.deals:,}")
        rows.append([name, *rates, deals, joined(entries, lambda it: duration(it.cpu_seconds))])
    for name, figures in theirs.items():
        rates = cells(figures, lambda figure: rate_text(figure.rate, figure.interval))
        deals = joined(figures, lambda figure: f"{figure.games:,}" if figure.games else "")
        rows.append([f"Published: {name}", *rates, deals, ""])
    if ceilings:
        rates = cells(ceilings, lambda ceiling: rate_text(ceiling.rate, ceiling.interval))
        deals = joined(ceilings, lambda ceiling: f"{ceiling.deals:,}")
        rows.append(["Ceiling: perfect play, every card known", *rates, deals, ""])
    lines = [f"| {' | '.join(row)} |" for row in rows]
    others = " Published figures are on their authors' own deals." * bool(theirs)
    return "\n".join([*lines, "", TERMS + others]) + "\n"


def _escaped(name: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", name)


def with_table(path: str | Path, table: str) -> str:
    """A document's text, with `table` between its two marks."""
    before, start, rest = read_text(path).partition(START)
    _, end, after = rest.partition(END)
    if not (start and end):
        raise SolitaireError(f"{path} has no place for the table: add {START} and {END}")
    return f"{before}{START}\n\n{table}\n{END}{after}"
