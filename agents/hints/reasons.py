"""Putting a hint's reason into words, by the rules in `reasons.toml`."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from solitaire_env.compiler import Array
from solitaire_env.core.cards import card_name, parse_card, rank, suit

WORDS = tomllib.loads(Path(__file__).with_name("reasons.toml").read_text(encoding="utf-8"))

_Facts = frozenset[tuple[str, str]]
"""Keys with their values as text, since to Python 1 is True. A rule is met by a superset."""


def _facts(pairs: Iterable[tuple[str, Any]]) -> _Facts:
    return frozenset((key, str(value)) for key, value in pairs if key != "say")


_CLAUSES = [
    [(_facts(rule.items()), rule["say"]) for rule in clause["rules"]] for clause in WORDS["clauses"]
]


class Reason(str):
    """A sentence or two in English, with the `code` and `arguments` that they were made from."""

    code: str
    arguments: dict[str, Any]

    def __new__(cls, code: str, arguments: dict[str, Any] | None = None) -> "Reason":
        facts = {"code": code, **(arguments or {})}
        cards = {key: _spoken(facts[key]) for key in facts if WORDS["arguments"][key] == "card"}
        known = _facts([*facts.items(), *((key, True) for key in facts)])
        template = "".join(_said(rules, known) for rules in _CLAUSES)
        reason = super().__new__(cls, template.format(**facts | cards))
        reason.code, reason.arguments = code, arguments or {}
        return reason

    def __getnewargs__(self) -> tuple[str, dict[str, Any]]:  # type: ignore[override]
        return self.code, self.arguments


def reason_of(numbers: Array) -> Reason:
    """From the engine's numbers, of which a negative one stands for no argument."""
    arguments = {
        name: _argument(kind, number)
        for (name, kind), number in zip(WORDS["arguments"].items(), numbers.tolist(), strict=True)
        if number >= 0
    }
    return Reason(arguments.pop("code"), arguments)


def _argument(kind: str | list[str], number: int) -> Any:
    if isinstance(kind, list):
        return kind[number]
    return card_name(number) if kind == "card" else True if kind == "flag" else number


def _said(rules: list[tuple[_Facts, str]], facts: _Facts) -> str:
    return next((say for wanted, say in rules if wanted <= facts), "")


@cache
def _spoken(name: str) -> str:
    card = parse_card(name)
    return str(WORDS["card"]).format(
        rank=WORDS["ranks"][rank(card)], suit=WORDS["suits"][suit(card)]
    )
