"""Results as tables for a terminal."""

from collections.abc import Sequence

from solitaire_env.catalogue import DIFFICULTIES
from solitaire_env.games.registry import variant_named
from solitaire_experiments.evaluation.comparison import Difference, differences, methods, names
from solitaire_experiments.evaluation.results import Result
from solitaire_experiments.text_table import text_table


def results_text(results: Sequence[Result]) -> str:
    """Win rates, then whatever else the results allow: grades, seeds and paired differences."""
    games = dict.fromkeys(result.protocol.game for result in results)
    return "\n\n".join(
        section
        for game in games
        for section in _sections([each for each in results if each.protocol.game == game])
        if section
    )


def _sections(results: list[Result]) -> list[str]:
    named = list(zip(names(results), results, strict=True))
    variant = variant_named(results[0].protocol.game)
    hidden = variant.hides_cards and not any(each.protocol.thoughtful for each in results)
    return [
        f"{variant.title}: one try a deal, no undo{', face-down cards unseen' * hidden}",
        text_table(
            [
                "agent",
                "deals",
                "wins",
                "win rate",
                "95% interval",
                "CPU/game",
                "illegal",
                "truncated",
            ],
            [[name, *_headline(result)] for name, result in named],
        ),
        text_table(
            ["luck-adjusted", "win rate", "95% interval", "variance"],
            [
                [
                    name,
                    f"{rate.win_rate:.1%}",
                    "{:.1%} to {:.1%}".format(*rate.interval),
                    f"x {rate.variance_ratio:.2f}",
                ]
                for name, result in named
                if (rate := result.luck_adjusted)
            ],
        ),
        text_table(
            ["on winnable deals", "deals", "all", *DIFFICULTIES],
            [[name, *cells] for name, result in named if (cells := _by_difficulty(result))],
        ),
        text_table(
            ["method", "seeds", "mean", "std. deviation", "95% interval"],
            [
                [
                    each.method,
                    str(len(each.win_rates)),
                    f"{each.mean:.1%}",
                    f"{each.standard_deviation:.1%}",
                    "{:.1%} to {:.1%}".format(*each.interval),
                ]
                for each in methods(results)
            ],
        ),
        text_table(
            ["paired difference", "deals", "points", "95% interval"],
            [row for each in differences(results) for row in _difference_rows(each)],
        ),
    ]


def _difference_rows(pair: Difference) -> list[list[str]]:
    labels = f"{pair.first} - {pair.second}", "  luck-adjusted"
    return [
        [
            name,
            f"{pair.games:,}",
            f"{100 * figures.difference:+.1f}",
            " to ".join(f"{100 * end:+.1f}" for end in figures.interval),
        ]
        for name, figures in zip(labels, (pair, pair.luck_adjusted), strict=True)
        if figures
    ]


def _headline(result: Result) -> list[str]:
    protocol, seconds = result.protocol, result.cpu_seconds_per_game
    return [
        f"{result.games:,} {protocol.split or ('from file' if protocol.deal_file else 'listed')}",
        f"{result.wins:,}",
        f"{result.win_rate:.1%}",
        "{:.1%} to {:.1%}".format(*result.interval),
        f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.2f} ms",
        f"{result.illegal_actions:,}",
        f"{result.truncated_games:,}",
    ]


def _by_difficulty(result: Result) -> list[str]:
    if not result.winnable:
        return []
    shares = [result.winnable, *map(result.by_grade.get, DIFFICULTIES)]
    return [
        f"{result.winnable.games:,}",
        *(f"{each.win_rate:.1%}" if each else "-" for each in shares),
    ]
