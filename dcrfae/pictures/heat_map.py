"""θ as a heat map."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from dcrfae.core.summary import Summary

_CELL, _GAP = 28, 6


def colour(probability: float) -> tuple[int, int, int]:
    """White to dark blue, by the square root so that small probabilities show."""
    red, green, blue = (round(255 - (255 - end) * probability**0.5) for end in (8, 64, 129))
    return red, green, blue


def label(probability: float) -> str:
    return f"{100 * probability:.0f}" if probability >= 0.005 else ""


def ink(probability: float) -> str:
    return "white" if probability > 0.35 else "black"


def image(summary: Summary) -> NDArray[np.uint8]:
    """Return the pixels as `[height, width, 3]`, with a row a head and a column a child."""
    font = ImageFont.load_default(13)
    margin = max(round(font.getlength(name)) for name in [*summary.heads, "child"]) + 2 * _GAP
    size = margin + _CELL * len(summary.children), margin + _CELL * len(summary.heads)
    picture = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(picture)
    for column, child in enumerate(summary.children):
        strip = Image.new("RGB", (margin, _CELL), "white")
        ImageDraw.Draw(strip).text((_GAP, _CELL / 2), child, "black", font, anchor="lm")
        picture.paste(strip.rotate(90, expand=True), (margin + _CELL * column, 0))
    draw.text((margin - _GAP, margin - _GAP), "child", "gray", font, anchor="rb")
    for row, (head, values) in enumerate(zip(summary.heads, summary.theta, strict=True)):
        top = margin + _CELL * row
        draw.text((margin - _GAP, top + _CELL / 2), head, "black", font, anchor="rm")
        for column, value in enumerate(values):
            left = margin + _CELL * column
            draw.rectangle((left, top, left + _CELL, top + _CELL), colour(value), "gainsboro")
            draw.text((left + _CELL / 2, top + _CELL / 2), label(value), ink(value), font, "mm")
    return np.asarray(picture)
