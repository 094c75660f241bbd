"""Text and tables for LaTeX. They need no package."""

from collections.abc import Sequence

_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\~{}", "^": r"\^{}", '"': r"\symbol{34}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "*": "{*}"}  # after \\ they would be its arguments
    | {"±": r"$\pm$", "≤": r"$\leq$", "μ": r"$\mu$"}
    | dict.fromkeys(map(chr, [*range(32), 127]), " ")
)


def escape(text: str) -> str:
    """Two hyphens stay two, where LaTeX would make a dash of them."""
    return "-{}-".join(part.translate(_ESCAPES) for part in text.split("--"))


def tabular(rows: Sequence[Sequence[str]], labels: int) -> str:
    """The first row is the heading. After `labels` columns come the numbers, aligned right."""
    heading, *body = (" & ".join(map(escape, row)) + r" \\" for row in rows)
    opening = rf"\begin{{tabular}}{{{'l' * labels}{'r' * (len(rows[0]) - labels)}}}"
    return "\n".join([opening, r"\hline", heading, r"\hline", *body, r"\hline", r"\end{tabular}"])
