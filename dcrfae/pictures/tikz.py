"""Arc diagrams for LaTeX's tikz-dependency package."""

from dcrfae.pictures import layout
from dcrfae.pictures.diagram import Diagram, Shown, arc_levels
from dcrfae.scoring.latex import escape

OPENING = "% Needs \\usepackage{tikz-dependency}\n"
_STEP, _LABELLED_STEP = 2.2, 3.0  # ex between the heights of arcs
_EM = 16  # in the pixels of the layout
_ROOT_UNITS = 3  # about what the package takes for the length of an arc from the root
_COLOURS = {
    "arc": "black",
    "wrong": "red!85!black",
    "differs": "orange!85!black",
    "mislabelled": "violet",
    "unscored": "black!30",
    "gold": "blue!70!black, dashed",
}


def document(sentences: list[Shown]) -> str:
    r"""Write an environment for each tree, to `\input` into a paper."""
    trees = [
        f"% {' '.join(caption.split())}\n{_environment(diagram)}\n"
        for sentence in sentences
        for caption, diagram in sentence.captioned()
    ]
    return OPENING + "\n".join(trees)


def _environment(diagram: Diagram) -> str:
    """Columns run from the left, so the first word of a right-to-left sentence is in the last."""
    order, gaps = list(range(1, len(diagram.forms) + 1)), layout.gaps(diagram)[:-1]
    if layout.is_right_to_left(diagram):
        order.reverse()
        gaps.reverse()
    column = {0: 0} | {word: number for number, word in enumerate(order, 1)}
    separators = ["", *(rf" \&[{gap / _EM:.1f}em] " if gap else r" \& " for gap in gaps)]
    words = "".join(s + _cell(diagram.forms[w - 1]) for s, w in zip(separators, order, strict=True))
    tags = r" \& ".join(rf"{{\scriptsize {_cell(diagram.tags[word - 1])}}}" for word in order)

    heads = {word: head for word, head in enumerate(diagram.heads, 1) if head >= 0}
    above, below = arc_levels(heads), arc_levels(diagram.missed)
    arcs = [(diagram.kind(w), head, w, above[w], diagram.label(w)) for w, head in heads.items()]
    arcs += [
        ("gold", head, w, below[w], diagram.gold_label(w)) for w, head in diagram.missed.items()
    ]
    is_labelled = any(label for *_, label in arcs)
    step = _LABELLED_STEP if is_labelled else _STEP
    lines = [
        r"\begin{dependency}" + ("" if is_labelled else "[hide label]"),
        r"  \begin{deptext}[column sep=0.5em]",
        rf"    {words} \\",
        rf"    {tags} \\",
        r"  \end{deptext}",
    ]
    for kind, head, word, level, label in arcs:
        lines.append(_arc(kind, column[head], column[word], step * level, label, is_labelled))
    return "\n".join([*lines, r"\end{dependency}"])


def _cell(text: str) -> str:
    """Here `\\&` separates words, so an ampersand goes by its code."""
    return r"\symbol{38}".join(map(escape, text.split("&")))


def _arc(kind: str, head: int, word: int, height: float, label: str, among_labels: bool) -> str:
    """The package's height is a unit times the arc's length, so the unit is chosen to suit."""
    unit = height / (abs(head - word) if head else _ROOT_UNITS)
    options = [f"edge unit distance={unit:.2f}ex"]
    if kind != "arc":
        options.append(f"edge style={{{_COLOURS[kind]}}}")
    if kind == "gold":
        options.append("edge below")
    if label:
        options.append(f"label style={{draw=none, text={_COLOURS[kind].partition(',')[0]}}}")
    elif among_labels:
        options.append("hide label")
    if head:
        return rf"  \depedge[{', '.join(options)}]{{{head}}}{{{word}}}{{{_cell(label)}}}"
    return rf"  \deproot[{', '.join(options)}]{{{word}}}{{{_cell(label)}}}"
