"""Figures as text."""

from collections.abc import Mapping, Sequence
from typing import Any

_HEADINGS = {"le10": "<=10 words", "le15": "<=15 words", "f1": "F1"}
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"±": r"$\pm$", "\\": r"\textbackslash{}", "~": r"\~{}", "^": r"\^{}", "[": "{[}"}
)


def table(title: str, rows: Mapping[str, Mapping[str, float | None]]) -> str:
    """A line for each entry of `rows`, and a column for each of their keys."""
    keys = list(next(iter(rows.values())))
    lines = [[title, *(_HEADINGS.get(key, key) for key in keys)]]
    lines += [[name, *(_cell(row[key]) for key in keys)] for name, row in rows.items()]
    width = max(16, *(len(line[0]) for line in lines))
    return "\n".join(
        f"{name:<{width}}" + "".join(f"{c:>12}" for c in cells) for name, *cells in lines
    )


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading, here and in `latex`."""
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def latex(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = (" & ".join(c.translate(_LATEX) for c in row) + r" \\" for row in rows)
    opening = rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}"
    return "\n".join([opening, r"\hline", heading, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _cell(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.2f}"


def evaluation(figures: dict[str, Any]) -> str:
    """What `evaluate_files` found."""
    systems = {"system": figures} | (
        {"baseline": figures["baseline"]} if "baseline" in figures else {}
    )
    limits = "le10", "le15", "all"
    unknown = figures["unknown_heads"]
    left_out = f", leaving out {unknown:,} whose gold head is not known" if unknown else ""
    parts = [
        table("directed (%)", {name: {k: s[k] for k in limits} for name, s in systems.items()}),
        f"Undirected accuracy {_cell(figures['undirected'])}, complete match "
        f"{_cell(figures['complete_match'])}; {figures['words']:,} words scored in "
        f"{figures['sentences']:,} sentences{left_out}",
        table("sentence length", figures["by_sentence_length"]),
        table("gold arc length", figures["by_arc_length"]),
        table("head tag", figures["by_head_tag"]),
    ]
    if difference := figures.get("difference"):
        parts.append(
            "System minus baseline: {all:+.2f} points, 95% interval {low:+.2f} to {high:+.2f} "
            "(paired bootstrap over sentences)".format(**difference)
        )
    return "\n\n".join(parts)
