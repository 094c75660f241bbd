"""Arc diagrams for LaTeX's tikz-dependency package."""

from dcrfae.pictures.diagram import Diagram, Shown, arc_levels
from dcrfae.scoring.latex import escape

_STEP = 2.2  # ex between the heights of arcs
_ROOT_UNITS = 3  # about what the package takes for the length of an arc from the root
_COLOURS = {
    "arc": "black",
    "wrong": "red!85!black",
    "differs": "orange!85!black",
    "unscored": "black!30",
    "gold": "blue!70!black, dashed",
}


def document(sentences: list[Shown]) -> str:
    """An environment for each tree, to `\\input` into a paper."""
    trees = [
        f"% {' '.join(caption.split())}\n{_environment(diagram)}\n"
        for sentence in sentences
        for caption, diagram in sentence.captioned()
    ]
    return "% Needs \\usepackage{tikz-dependency}\n" + "\n".join(trees)


def _environment(diagram: Diagram) -> str:
    words = r" \& ".join(map(_cell, diagram.forms))
    tags = r" \& ".join(rf"{{\scriptsize {_cell(tag)}}}" for tag in diagram.tags)
    heads = {word: head for word, head in enumerate(diagram.heads, 1) if head >= 0}
    above, below = arc_levels(heads), arc_levels(diagram.missed)
    return "\n".join(
        [
            r"\begin{dependency}[hide label]",
            r"  \begin{deptext}[column sep=0.5em]",
            rf"    {words} \\",
            rf"    {tags} \\",
            r"  \end{deptext}",
            *(_arc(diagram.kind(word), head, word, above[word]) for word, head in heads.items()),
            *(_arc("gold", head, word, below[word]) for word, head in diagram.missed.items()),
            r"\end{dependency}",
        ]
    )


def _cell(text: str) -> str:
    """Here `\\&` separates words, so an ampersand goes by its code."""
    return r"\symbol{38}".join(map(escape, text.split("&")))


def _arc(kind: str, head: int, word: int, level: int) -> str:
    """The package's height is a unit times the arc's length, so the unit is chosen to suit."""
    unit = _STEP * level / (abs(head - word) if head else _ROOT_UNITS)
    options = [f"edge unit distance={unit:.2f}ex"]
    if kind != "arc":
        options.append(f"edge style={{{_COLOURS[kind]}}}")
    if kind == "gold":
        options.append("edge below")
    if head:
        return rf"  \depedge[{', '.join(options)}]{{{head}}}{{{word}}}{{}}"
    return rf"  \deproot[{', '.join(options)}]{{{word}}}{{}}"
