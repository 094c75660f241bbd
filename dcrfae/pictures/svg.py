"""Arc diagrams as SVG, for the page or as a file of their own."""

import html
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple
from unicodedata import east_asian_width

from dcrfae.corpus.heads import UNKNOWN
from dcrfae.pictures.diagram import Diagram, Shown, arc_levels

STYLE = """
svg text { text-anchor: middle; font-size: 15px; fill: #1d2430 }
svg .tag { font-size: 11px; fill: #667080 }
svg .caption { font-size: 13px; fill: #667080; text-anchor: start }
svg g { color: #3d4a5c } svg path { fill: none; stroke: currentColor; stroke-width: 1.3 }
svg polygon { fill: currentColor }
svg .wrong { color: #d1321f } svg .gold { color: #1672b8 } svg .differs { color: #c26a00 }
svg .gold path { stroke-dasharray: 4 3 } svg .unscored { color: #b4bbc5 }
"""

_STEP = 20  # pixels between the heights of arcs
_CAPTION, _GAP = 22, 14  # pixels
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


class _Drawing(NamedTuple):
    elements: str
    width: int
    height: int


def inline(diagram: Diagram) -> str:
    """For a page that has STYLE."""
    drawing = _draw(diagram)
    return f'<svg width="{drawing.width}" height="{drawing.height}">{drawing.elements}</svg>'


def standalone(sentences: list[Shown]) -> str:
    """The trees, one below the other. A single tree has no caption."""
    trees = [tree for sentence in sentences for tree in sentence.captioned()]
    parts, width, top = [], 0, 0
    for caption, diagram in trees:
        if len(trees) > 1:
            parts.append(f'<text class="caption" x="4" y="{top + 15}">{_escape(caption)}</text>')
            width, top = max(width, 8 * _columns(caption)), top + _CAPTION
        drawing = _draw(diagram)
        parts.append(f'<g transform="translate(0,{top})">{drawing.elements}</g>')
        width, top = max(width, drawing.width), top + drawing.height + _GAP
    height = top - _GAP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">'
    )
    paper = f'<rect width="{width}" height="{height}" fill="white"/>'
    return "\n".join([opening, f"<style>{STYLE}</style>", paper, *parts, "</svg>\n"])


def _draw(diagram: Diagram) -> _Drawing:
    labels = list(zip(diagram.forms, diagram.tags, strict=True))
    widths = [max(9 * _columns(form), 8 * _columns(tag)) + 18 for form, tag in labels]
    centres = [0, *(end - w // 2 for end, w in zip(accumulate(widths), widths, strict=True))]
    above, below = arc_levels(dict(enumerate(diagram.heads, 1))), arc_levels(diagram.missed)
    top = 4 + _STEP * max(above.values())
    bottom = top + 40
    parts: list[str] = []
    for word, ((form, tag), head) in enumerate(zip(labels, diagram.heads, strict=True), 1):
        if word in diagram.missed:
            parts += _arc("gold", centres[diagram.missed[word]], centres[word], bottom, below[word])
        if head != UNKNOWN:
            parts += _arc(diagram.kind(word), centres[head], centres[word], top, -above[word])
        parts.append(f'<text x="{centres[word]}" y="{top + 17}">{_escape(form)}</text>')
        parts.append(f'<text class="tag" x="{centres[word]}" y="{top + 33}">{_escape(tag)}</text>')
    height = bottom + 4 + _STEP * max(below.values(), default=0)
    return _Drawing("".join(parts), sum(widths), height)


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub(" ", text))


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _arc(kind: str, start: int, end: int, base: int, level: int) -> Iterator[str]:
    """From x = `start`, which is 0 for the root; a negative level is above the words."""
    peak, outward = base + _STEP * level, 7 if level > 0 else -7
    path = f"M{end},{peak}"
    if start:
        onward = 7 if end > start else -7
        start += onward
        path = (
            f"M{start},{base}V{peak - outward}q0,{outward} {onward},{outward}"
            f"H{end - onward}q{onward},0 {onward},{-outward}"
        )
    tip = f"{end},{base} {end - 4},{base + outward} {end + 4},{base + outward}"
    yield f'<g class="{kind}"><path d="{path}V{base + outward}"/><polygon points="{tip}"/></g>'
