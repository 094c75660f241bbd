"""One HTML page that needs no other file and runs no script."""

from collections.abc import Iterator
from html import escape
from itertools import accumulate
from unicodedata import east_asian_width

from dcrfae.core.summary import Summary
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.pictures import heat_map
from dcrfae.pictures.diagram import Diagram, levels

_STEP = 20  # pixels between the heights of arcs

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2430; background: white; margin: 2em }
nav a { margin-right: 1.2em } h2 { margin-top: 1.6em } p { max-width: 50em }
figure { margin: 0; padding: .7em 0; overflow-x: auto; border-top: 1px solid #e3e6ea }
figcaption { color: #667080; font-size: 13px }
svg text { text-anchor: middle; font-size: 15px; fill: #1d2430 }
svg .tag { font-size: 11px; fill: #667080 }
svg g { color: #3d4a5c } svg path { fill: none; stroke: currentColor; stroke-width: 1.3 }
svg polygon { fill: currentColor } svg g:hover path { stroke-width: 3 }
svg .wrong, .wrong { color: #d1321f } svg .gold, .gold { color: #1672b8 }
svg .gold path { stroke-dasharray: 4 3 } svg .unscored { color: #b4bbc5 }
table { border-collapse: collapse; font-size: 13px } th { font-weight: 500 }
.theta td { min-width: 28px; height: 26px; text-align: center; border: 1px solid #e3e6ea }
.theta th { text-align: right; padding: 0 6px; white-space: nowrap }
.theta thead th { vertical-align: bottom; text-align: center; padding: 6px 0 }
.theta thead span { writing-mode: vertical-rl; rotate: 180deg }
.features td { padding: 2px 12px 2px 0 } .features td:first-child { text-align: right }
"""


def page(title: str, diagrams: list[Diagram], total: int, summary: Summary | None) -> str:
    """`diagrams` are the first of `total` sentences."""
    sections = {"Sentences": _sentences(diagrams, total)} if diagrams else {}
    if summary and summary.theta:
        sections["Decoder"] = _theta(summary)
    if summary and summary.features:
        sections["Features"] = _features(summary)
    links = "".join(f'<a href="#{name}">{name}</a>' for name in sections)
    body = "".join(f'<h2 id="{name}">{name}</h2>\n{text}\n' for name, text in sections.items())
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1><nav>{links}</nav>\n{body}</body></html>\n"
    )


def _sentences(diagrams: list[Diagram], total: int) -> str:
    note = f"{len(diagrams):,} of {total:,} sentences. Arrows point from head to dependent."
    if any(any(diagram.scored) for diagram in diagrams):
        note += (
            ' Errors are <span class="wrong">red</span>, with the gold arc <span class="gold">'
            "dashed below</span>. Pale arcs are not scored: they lead to punctuation, or to a word "
            "with no gold head. "
            f"{sum(sum(diagram.scored) for diagram in diagrams):,} words are scored."
        )
    if headless := sum(diagram.heads.count(UNKNOWN) for diagram in diagrams):
        words = sum(len(diagram.heads) for diagram in diagrams)
        note += f" {words - headless:,} of the {words:,} words have a known head."
    figures = []
    for number, diagram in enumerate(diagrams, 1):
        scored = sum(diagram.scored)
        score = f": {scored - len(diagram.missed)} of {scored} right" if scored else ""
        figures.append(f"<figure><figcaption>{number}{score}</figcaption>{_svg(diagram)}</figure>")
    return "\n".join([f"<p>{note}</p>", *figures])


def _svg(diagram: Diagram) -> str:
    labels = list(zip(diagram.forms, diagram.tags, strict=True))
    widths = [max(9 * _columns(form), 8 * _columns(tag)) + 18 for form, tag in labels]
    centres = [0, *(end - w // 2 for end, w in zip(accumulate(widths), widths, strict=True))]
    above, below = _heights(dict(enumerate(diagram.heads, 1))), _heights(diagram.missed)
    top = 4 + _STEP * max(above.values())
    bottom = top + 40
    parts: list[str] = []
    for word, ((form, tag), head) in enumerate(zip(labels, diagram.heads, strict=True), 1):
        kind = "unscored" if any(diagram.scored) and not diagram.scored[word - 1] else "arc"
        if word in diagram.missed:
            kind = "wrong"
            parts += _arc("gold", centres[diagram.missed[word]], centres[word], bottom, below[word])
        if head != UNKNOWN:
            parts += _arc(kind, centres[head], centres[word], top, -above[word])
        parts.append(f'<text x="{centres[word]}" y="{top + 17}">{escape(form)}</text>')
        parts.append(f'<text class="tag" x="{centres[word]}" y="{top + 33}">{escape(tag)}</text>')
    height = bottom + 4 + _STEP * max(below.values(), default=0)
    return f'<svg width="{sum(widths)}" height="{height}">{"".join(parts)}</svg>'


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _heights(heads: dict[int, int]) -> dict[int, int]:
    """The level of the arc into each word; those from the root are the highest."""
    arcs = [(head, word) for word, head in heads.items() if head > 0]
    heights = {word: level for (_, word), level in zip(arcs, levels(arcs), strict=True)}
    return dict.fromkeys(heads, max(heights.values(), default=0) + 1) | heights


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


def _theta(summary: Summary) -> str:
    header = "".join(f"<th><span>{escape(child)}</span></th>" for child in summary.children)
    rows = []
    for head, values in zip(summary.heads, summary.theta, strict=True):
        cells = "".join(
            f'<td style="background:rgb{heat_map.colour(value)};color:{heat_map.ink(value)}" '
            f'title="{escape(head)} → {escape(child)}: {value:.4f}">{heat_map.label(value)}</td>'
            for child, value in zip(summary.children, values, strict=True)
        )
        rows.append(f"<tr><th>{escape(head)}</th>{cells}</tr>")
    return (
        "<p>θ(child | head) in percent, with a row a head, for the commonest tags. A tag that was "
        "never a head has no row.</p>\n"
        f'<table class="theta"><thead><tr><th></th>{header}</tr></thead>{"".join(rows)}</table>'
    )


def _features(summary: Summary) -> str:
    rows = "".join(
        f"<tr><td>{weight:+.2f}</td><td>{escape(name)}</td></tr>"
        for name, weight in summary.features
    )
    return f'<p>The encoder\'s largest weights.</p>\n<table class="features">{rows}</table>'
