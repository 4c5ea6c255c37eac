"""Pictures of single cards. Suits are shapes, so Pillow's built-in font is all that they need."""

from functools import cache
from math import cos, sin, tau

from PIL import Image, ImageDraw, ImageFont

from solitaire_env.core.cards import SUITS, UNKNOWN, colour, suit
from solitaire_env.render.layout import rank_label

WIDTH, HEIGHT = 64, 88
GOLD = (255, 196, 46)

_INKS = (28, 28, 34), (200, 30, 40)
_PAPER, _SHADED, _MARKED = (253, 252, 247), (176, 190, 216), (255, 238, 170)
_EDGE, _BACK, _WEAVE = (96, 100, 104), (42, 74, 150), (112, 142, 208)
_OUTLINE = (96, 160, 124)
_SCALE = 4  # Pillow does not smooth shapes, so they are drawn large and reduced.

_Colour = tuple[int, int, int]
_Outline = list[tuple[float, float]]


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@cache
def card_sprite(card: int, face_down: bool, marked: bool, is_target: bool) -> Image.Image:
    paper = _MARKED if marked else _SHADED if face_down and card != UNKNOWN else _PAPER
    sprite, pen = _blank(paper, GOLD if marked or is_target else _EDGE)
    if card == UNKNOWN:
        _draw_back(pen)
    else:
        ink, label = _INKS[colour(card)], rank_label(card)
        corner = 4 * _SCALE, 19 * _SCALE
        pen.text(corner, label, ink, font(19 * _SCALE), "ls", stroke_width=2)
        _draw_suit(pen, suit(card), WIDTH - 13, 12, 7.5, ink)
        _draw_suit(pen, suit(card), 17, 37, 8, ink)  # All that shows of it in a fanned waste.
        _draw_suit(pen, suit(card), WIDTH - 23, HEIGHT - 25, 17, ink)
    return sprite.reduce(_SCALE)


@cache
def empty_sprite(pile_suit: int | None, is_target: bool) -> Image.Image:
    sprite, pen = _blank(None, GOLD if is_target else _OUTLINE)
    if pile_suit is not None:
        _draw_suit(pen, pile_suit, WIDTH / 2, HEIGHT / 2, 15, _OUTLINE)
    return sprite.reduce(_SCALE)


def _blank(paper: _Colour | None, edge: _Colour) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    sprite = Image.new("RGBA", (WIDTH * _SCALE, HEIGHT * _SCALE))
    pen = ImageDraw.Draw(sprite)
    box = 0, 0, sprite.width - 1, sprite.height - 1
    pen.rounded_rectangle(box, 6 * _SCALE, paper, edge, _SCALE * (3 if edge == GOLD else 1))
    return sprite, pen


def _draw_back(pen: ImageDraw.ImageDraw) -> None:
    box = [_SCALE * edge for edge in (3, 3, WIDTH - 3, HEIGHT - 3)]
    pen.rounded_rectangle(box, 4 * _SCALE, _BACK)
    for x in range(12, WIDTH - 8, 10):
        for y in range(14, HEIGHT - 8, 12):
            _draw_suit(pen, SUITS.index("D"), x, y, 4, _WEAVE)


def _draw_suit(
    pen: ImageDraw.ImageDraw, which: int, x: float, y: float, radius: float, ink: _Colour
) -> None:
    for outline in _suit_outlines(SUITS[which]):
        points = [(_SCALE * (x + radius * u), _SCALE * (y + radius * v)) for u, v in outline]
        pen.polygon(points, ink)


@cache
def _suit_outlines(letter: str) -> list[_Outline]:
    """The polygons of a suit's symbol, within a square from -1 to 1."""
    turns = [tau * step / 48 for step in range(48)]
    heart = [
        (sin(t) ** 3, -(13 * cos(t) - 5 * cos(2 * t) - 2 * cos(3 * t) - cos(4 * t) + 2.5) / 14.5)
        for t in turns
    ]
    stem = [(0.0, -0.2), (0.12, 0.6), (0.38, 1.0), (-0.38, 1.0), (-0.12, 0.6)]
    leaves = [
        [(x + 0.45 * cos(t), y + 0.45 * sin(t)) for t in turns]
        for x, y in ((0, -0.53), (-0.5, 0.2), (0.5, 0.2))
    ]
    return {
        "C": [*leaves, stem, [(0.0, -0.5), (0.5, 0.2), (-0.5, 0.2)]],
        "D": [[(0.0, -1.0), (0.78, 0.0), (0.0, 1.0), (-0.78, 0.0)]],
        "H": [heart],
        "S": [[(0.9 * u, -0.85 * v - 0.2) for u, v in heart], stem],
    }[letter]
