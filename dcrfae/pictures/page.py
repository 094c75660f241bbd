"""One HTML page that needs no other file and runs no script."""

from html import escape

from dcrfae.core.summary import Summary
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.pictures import heat_map, layout, svg
from dcrfae.pictures.diagram import Diagram, Shown

OPENING = (
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1"><title>'
)
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2430; background: white; margin: 2em }
nav a { margin-right: 1.2em } h2 { margin-top: 1.6em } p { max-width: 50em }
figure { margin: 0; padding: .7em 0; overflow-x: auto; border-top: 1px solid #e3e6ea }
figcaption { color: #667080; font-size: 13px }
figure + .more { border: none; padding-top: 0 } svg g:hover path { stroke-width: 3 }
.wrong { color: #d1321f } .gold { color: #1672b8 } .differs { color: #c26a00 }
.mislabelled { color: #9430b8 }
figure[dir=rtl] > * { direction: ltr } figure[dir=rtl] figcaption { text-align: right }
table { border-collapse: collapse; font-size: 13px } th { font-weight: 500 }
.theta td { min-width: 28px; height: 26px; text-align: center; border: 1px solid #e3e6ea }
.theta th { text-align: right; padding: 0 6px; white-space: nowrap }
.theta thead th { vertical-align: bottom; text-align: center; padding: 6px 0 }
.theta thead span { writing-mode: vertical-rl; rotate: 180deg }
.features td { padding: 2px 12px 2px 0 } .features td:first-child { text-align: right }
"""


def page(title: str, sentences: list[Shown], total: int, summary: Summary | None) -> str:
    """`sentences` are some of `total`."""
    sections = {"Sentences": _sentences(sentences, total)} if sentences else {}
    if summary and summary.theta:
        sections["Decoder"] = _theta(summary)
    if summary and summary.features:
        sections["Features"] = _features(summary)
    links = "".join(f'<a href="#{name}">{name}</a>' for name in sections)
    body = "".join(f'<h2 id="{name}">{name}</h2>\n{text}\n' for name, text in sections.items())
    return (
        f"{OPENING}{escape(title)}</title><style>{_STYLE}{svg.STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1><nav>{links}</nav>\n{body}</body></html>\n"
    )


def _sentences(sentences: list[Shown], total: int) -> str:
    diagrams = [sentence.system for sentence in sentences]
    note = f"{len(diagrams):,} of {total:,} sentences. Arrows point from head to dependent."
    if any(any(diagram.scored) for diagram in diagrams):
        note += (
            ' Errors are <span class="wrong">red</span>, with the gold arc <span class="gold">'
            "dashed below</span>. Pale arcs are not scored: they lead to punctuation, or to a word "
            "with no gold head. "
            f"{sum(sum(diagram.scored) for diagram in diagrams):,} words are scored."
        )
        if any(tree.relations and tree.gold_relations for tree in _trees(sentences)):
            note += (
                ' A right head with a wrong relation is <span class="mislabelled">purple</span>, '
                "with the gold relation in brackets."
            )
    elif any(diagram.differs for diagram in diagrams):
        note += ' Arcs that the other system lacks are <span class="differs">orange</span>.'
    if headless := sum(diagram.heads.count(UNKNOWN) for diagram in diagrams):
        words = sum(len(diagram.heads) for diagram in diagrams)
        note += f" {words - headless:,} of the {words:,} words have a known head."
    figures = []
    for sentence in sentences:
        for index, (caption, diagram) in enumerate(sentence.captioned()):
            more = ' class="more"' if index else ""
            direction = ' dir="rtl"' if layout.is_right_to_left(diagram) else ""
            opening = f"<figure{more}{direction}>"
            figures.append(
                f"{opening}<figcaption>{escape(caption)}</figcaption>{svg.inline(diagram)}</figure>"
            )
    return "\n".join([f"<p>{note}</p>", *figures])


def _trees(sentences: list[Shown]) -> list[Diagram]:
    return [diagram for sentence in sentences for _, diagram in sentence.captioned()]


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
