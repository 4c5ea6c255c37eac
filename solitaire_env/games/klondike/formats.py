"""Klondike deals as other programs write them. Neither format names the draw count."""

import json
import re
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from solitaire_env.core.cards import RANKS, UNKNOWN, card_name, parse_card, suit
from solitaire_env.core.piles import PILE_NAMES
from solitaire_env.errors import PositionError, SolitaireError, quoted, unknown
from solitaire_env.games.klondike.rules import COLUMNS
from solitaire_env.games.table import Pile
from solitaire_env.games.variant import ForeignFormat
from solitaire_env.text.fields import Field, card_list, content_lines, is_title, parse_json

_TABLEAU = "tableau piles"
_SOLVITAIRE_KEYS = (_TABLEAU, "stock", "waste", "foundations", "foundation")  # lonelybot's is last.
_PYSOL_KEYS = ("talon", "foundations")
_NUMBERED_RANKS = {"1": "A", "11": "J", "12": "Q", "13": "K"}


class _Column(NamedTuple):
    field: Field
    cards: list[int]
    face_down: list[bool]
    """Whether each card is marked as face down."""


def _is_solvitaire(text: str) -> bool:
    return text.lstrip("\ufeff").lstrip().startswith("{") and f'"{_TABLEAU}"' in text.lower()


def _read_solvitaire(text: str) -> dict[str, Field]:
    deal = parse_json(text)
    for key in deal.keys() - _SOLVITAIRE_KEYS:
        raise PositionError(unknown("key", key, _SOLVITAIRE_KEYS[:-1]))
    columns = deal.get(_TABLEAU)
    if not isinstance(columns, list) or len(columns) != COLUMNS:
        raise PositionError(f'"{_TABLEAU}" must be a list of {COLUMNS} piles')
    values = {
        "stock": card_list(reversed(_cards("stock", deal.get("stock", [])))),
        "waste": card_list(_cards("waste", deal.get("waste", []))),
        "foundations": card_list(_tops([deal.get(key, []) for key in _SOLVITAIRE_KEYS[-2:]])),
    }
    marked = [
        _Column(Field(name), _cards(name, words), [word[-1].islower() for word in words])
        for name, words in zip(PILE_NAMES, columns, strict=False)
    ]
    return _with_columns({key: Field(key, value) for key, value in values.items()}, marked)


def _cards(key: str, words: object) -> list[int]:
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise Field(key).error(f"expected a list of cards, not {quoted(words)}")
    try:
        return [parse_card(_NUMBERED_RANKS.get(word[:-1], word[:-1]) + word[-1:]) for word in words]
    except SolitaireError as error:
        raise Field(key).error(error) from None


def _tops(entries: list[object]) -> list[int]:
    """The foundations' top cards, from lists of piles or plain lists of their cards."""
    cards = []
    for entry in entries:
        is_nested = isinstance(entry, list) and all(isinstance(pile, list) for pile in entry)
        for pile in entry if isinstance(entry, list) and is_nested else [entry]:
            cards += _cards("foundations", pile)
    piles = [[card for card in cards if suit(card) == pile] for pile in range(4)]
    for pile_suit, pile in enumerate(piles):
        if len(pile) > len(RANKS) or pile != list(range(pile_suit, 4 * len(pile), 4)):
            raise Field("foundations").error(f"{card_list(pile[:14])} does not rise from the Ace")
    return [pile[-1] for pile in piles if pile]


def _with_columns(fields: dict[str, Field], columns: list[_Column]) -> dict[str, Field]:
    """Add the columns. A fresh deal need not mark its face-down cards, since its shape tells."""
    is_opening = [len(column.cards) for column in columns] == list(range(1, COLUMNS + 1))
    is_opening &= not any(fields[key].value for key in fields.keys() - {"stock"})
    if is_opening and len({mark for column in columns for mark in column.face_down}) == 1:
        columns = [
            column._replace(face_down=[True] * covered + [False])
            for covered, column in enumerate(columns)
        ]
    return fields | {
        column.field.key: replace(column.field, value=_column(*column)) for column in columns
    }


def _column(field: Field, cards: list[int], face_down: list[bool]) -> str:
    count = len(list(takewhile(bool, face_down)))
    if any(face_down[count:]):
        raise field.error("a face-down card lies on a face-up one")
    if cards and count == len(cards):
        raise field.error(f"{card_name(cards[-1])} is face down, but a column's last card is not")
    return f"{card_list(cards[:count])} | {card_list(cards[count:])}"


def _write_solvitaire(piles: list[Pile]) -> str:
    def words(pile: Pile, face_down: int = 0) -> list[str]:
        names = [card_name(card).replace("T", "10") for card in pile.cards]
        return [name[:-1] + name[-1].lower() for name in names[:face_down]] + names[face_down:]

    stock, waste, foundations, columns = _split(piles)
    deal: dict[str, object] = {_TABLEAU: [words(pile, pile.face_down) for pile in columns]}
    deal["stock"] = words(stock)
    if waste.cards:
        deal["waste"] = words(waste)
    if any(pile.cards for pile in foundations):
        deal["foundations"] = [word for pile in foundations for word in words(pile)]
    return json.dumps(deal)


def _is_pysol(text: str) -> bool:
    if "talon" not in text.lower():
        return False
    keys = {line.partition(":")[0].strip().lower() for _, line in content_lines(text)}
    return "talon" in keys and keys.isdisjoint(PILE_NAMES[:COLUMNS])


def _read_pysol(text: str) -> dict[str, Field]:
    lines = list(content_lines(text))
    if is_title(lines[0][1], _PYSOL_KEYS):
        del lines[0]
    head: dict[str, Field] = {}
    for number, line in lines:
        key, _, value = line.partition(":")
        if (key := key.strip().lower()) not in _PYSOL_KEYS or key in head:
            break
        head[key] = Field(key, value, number)
    if "talon" not in head:
        raise PositionError(f"line {lines[0][0]}: a PySolFC board begins with `Talon:`")
    if len(rows := lines[len(head) :]) != COLUMNS:
        raise PositionError(f"{len(rows)} lines follow `Talon:`; Klondike has {COLUMNS} columns")
    stock = head["talon"].value.strip().removeprefix("==>").removesuffix("<==")
    fields = {"stock": Field("stock", stock, head["talon"].line)}
    if "foundations" in head:
        fields["foundations"] = _pysol_foundations(head["foundations"])
    columns = []
    for name, (number, line) in zip(PILE_NAMES, rows, strict=False):
        field = Field(name, line=number)
        words = line.removeprefix(":").replace(",", " ").split()
        bare = [re.sub(r"^<(.+)>$", r"\1", word) for word in words]
        face_down = [word != card for word, card in zip(words, bare, strict=True)]
        columns.append(_Column(field, field.cards(" ".join(bare), seen=False), face_down))
    return _with_columns(fields, columns)


def _pysol_foundations(field: Field) -> Field:
    """Top cards from piles written as `H-5`, or as `H-0` while empty."""
    piles = [word.partition("-") for word in field.value.replace(",", " ").split()]
    return replace(field, value=" ".join(rank + pile for pile, _, rank in piles if rank != "0"))


def _write_pysol(piles: list[Pile]) -> str:
    stock, waste, foundations, columns = _split(piles)
    if any(pile.cards for pile in (waste, *foundations)):
        raise PositionError("a PySolFC board has no waste or foundations, so it holds only a deal")
    lines = [f"Talon: {card_list(reversed(stock.cards))}"]
    for pile in columns:
        hidden = [f"<{card_name(card)}>" for card in pile.cards[: pile.face_down]]
        lines.append(" ".join([*hidden, card_list(pile.cards[pile.face_down :])]) or ":")
    return "\n".join(lines)


def _split(piles: list[Pile]) -> tuple[Pile, Pile, list[Pile], list[Pile]]:
    if any(UNKNOWN in pile.cards for pile in piles):
        raise PositionError("other programs' formats name every card, but this position has ??")
    return piles[0], piles[1], piles[2:-COLUMNS], piles[-COLUMNS:]


FORMATS = {
    "solvitaire": ForeignFormat(
        "Solvitaire's JSON", _is_solvitaire, _read_solvitaire, _write_solvitaire
    ),
    "pysol": ForeignFormat("a PySolFC board", _is_pysol, _read_pysol, _write_pysol),
}
