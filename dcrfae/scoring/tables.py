"""Figures as text."""

from collections.abc import Mapping, Sequence

_HEADINGS = {"le10": "<=10 words", "le15": "<=15 words", "f1": "F1"}
_HEADINGS |= {"uas": "UAS", "las": "LAS", "upos": "UPOS", "xpos": "XPOS", "ufeats": "UFeats"}
_HEADINGS |= {"alltags": "AllTags", "lemmas": "Lemmas", "las_with_subtypes": "LAS, whole"}
_HEADINGS |= {"clas": "CLAS", "mlas": "MLAS", "blex": "BLEX"}


def table(title: str, rows: Mapping[str, Mapping[str, float | str | None]]) -> str:
    """Make a line for each entry of `rows`, and a column for each of their keys."""
    keys = list(next(iter(rows.values())))
    lines = [[title, *(_HEADINGS.get(key, key) for key in keys)]]
    for name, row in rows.items():
        lines.append([_HEADINGS.get(name, name), *(cell(row[key]) for key in keys)])
    width = max(16, *(len(line[0]) for line in lines))
    return "\n".join(
        f"{name:<{width}}" + "".join(f"{c:>12}" for c in cells) for name, *cells in lines
    )


def markdown(rows: Sequence[Sequence[str]], labels: int | None = None) -> str:
    """The first row is the heading. If `labels` is given, later columns are aligned right."""
    lines = ["| " + " | ".join(text.replace("|", r"\|") for text in row) + " |" for row in rows]
    left = len(rows[0]) if labels is None else labels
    rule = "|" + "---|" * left + "---:|" * (len(rows[0]) - left)
    return "\n".join([lines[0], rule, *lines[1:]])


def cell(value: float | str | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int | str) else f"{value:.2f}"
