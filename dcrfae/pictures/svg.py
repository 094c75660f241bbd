"""Arc diagrams as SVG, for the page or as a file of their own."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from dcrfae.corpus.heads import UNKNOWN
from dcrfae.pictures import layout
from dcrfae.pictures.diagram import Diagram, Shown, arc_levels

SIGNATURE = 'font-family="Helvetica, Arial, sans-serif">\n<style>'  # opens an exported picture
STYLE = """
svg text { text-anchor: middle; font-size: 15px; fill: #1d2430 }
svg .tag { font-size: 11px; fill: #667080 }
svg .caption { font-size: 13px; fill: #667080; text-anchor: start }
svg .label { font-size: 11px; color: #3d4a5c; fill: currentColor }
svg g { color: #3d4a5c } svg path { fill: none; stroke: currentColor; stroke-width: 1.3 }
svg polygon { fill: currentColor }
svg .wrong { color: #d1321f } svg .gold { color: #1672b8 } svg .differs { color: #c26a00 }
svg .gold path { stroke-dasharray: 4 3 } svg .unscored { color: #b4bbc5 }
svg .mislabelled { color: #9430b8 } svg .caption.right { text-anchor: end }
"""

_STEP = 20  # pixels between the heights of arcs
_CAPTION, _GAP, _LABEL = 22, 14, 12  # heights in pixels
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


class _Drawing(NamedTuple):
    elements: str
    width: int
    height: int


def inline(diagram: Diagram) -> str:
    """Draw a tree for a page that has STYLE."""
    drawing = _draw(diagram)
    return f'<svg width="{drawing.width}" height="{drawing.height}">{drawing.elements}</svg>'


def standalone(sentences: list[Shown]) -> str:
    """Draw the trees one below the other. A single tree has no caption."""
    trees = [tree for sentence in sentences for tree in sentence.captioned()]
    captions = [caption if len(trees) > 1 else "" for caption, _ in trees]
    drawings = [_draw(diagram) for _, diagram in trees]
    width = max(*(own.width for own in drawings), *(8 * layout.columns(own) for own in captions))
    parts, top = [], 0
    for (_, diagram), caption, drawing in zip(trees, captions, drawings, strict=True):
        from_right = layout.is_right_to_left(diagram)
        if caption:
            kind, x = ("caption right", width - 4) if from_right else ("caption", 4)
            parts.append(f'<text class="{kind}" x="{x}" y="{top + 15}">{_escape(caption)}</text>')
            top += _CAPTION
        left = width - drawing.width if from_right else 0
        parts.append(f'<g transform="translate({left},{top})">{drawing.elements}</g>')
        top += drawing.height + _GAP
    height = top - _GAP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" {SIGNATURE}{STYLE}</style>'
    )
    paper = f'<rect width="{width}" height="{height}" fill="white"/>'
    return "\n".join([opening, paper, *parts, "</svg>\n"])


def _draw(diagram: Diagram) -> _Drawing:
    centres, width = _centres(diagram)
    above, below = arc_levels(dict(enumerate(diagram.heads, 1))), arc_levels(diagram.missed)
    top = 4 + _STEP * max(above.values()) + (_LABEL // 2 if diagram.relations else 0)
    bottom = top + 40
    direction = ' direction="rtl"' if layout.is_right_to_left(diagram) else ""  # turns brackets
    parts: list[str] = []
    labels: list[str] = []  # drawn last, so that no arc strikes one through
    for word, head in enumerate(diagram.heads, 1):
        x, form, tag = centres[word], diagram.forms[word - 1], diagram.tags[word - 1]
        if word in diagram.missed:
            gold = "gold", centres[diagram.missed[word]], x, bottom, below[word]
            parts += _arc(*gold)
            labels += _label(diagram.gold_label(word), *gold)
        if head != UNKNOWN:
            own = diagram.kind(word), centres[head], x, top, -above[word]
            parts += _arc(*own)
            labels += _label(diagram.label(word), *own)
        parts.append(f'<text x="{x}" y="{top + 17}"{direction}>{_escape(form)}</text>')
        parts.append(f'<text class="tag" x="{x}" y="{top + 33}">{_escape(tag)}</text>')
    height = bottom + 4 + _STEP * max(below.values(), default=0)
    if below and diagram.gold_relations:
        height += _LABEL // 2
    return _Drawing("".join(parts + labels), width, height)


def _centres(diagram: Diagram) -> tuple[list[int], int]:
    """Return the x of each word, after a 0 for the root, and the total width."""
    centres, end = [], 0
    for width, gap in zip(layout.word_widths(diagram), layout.gaps(diagram), strict=True):
        centres.append(end + width - width // 2)
        end += width + gap
    if layout.is_right_to_left(diagram):
        centres = [end - centre for centre in centres]
    return [0, *centres], end


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub(" ", text))


def _label(text: str, kind: str, start: int, end: int, base: int, level: int) -> Iterator[str]:
    """Place a label on the middle of the arc that `_arc` draws from the same arguments."""
    if not text:
        return
    x = (start + (7 if end > start else -7) + end) // 2 if start else end
    y, width = base + _STEP * level, layout.label_width(text)
    yield (
        f'<rect x="{x - width // 2}" y="{y - _LABEL // 2}" width="{width}" height="{_LABEL}" '
        f'fill="white"/><text class="label {kind}" x="{x}" y="{y + 3}">{_escape(text)}</text>'
    )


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
