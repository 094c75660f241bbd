"""Line plots and heat maps of results."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from dcrfae.core.files import replacing

_MARKERS = "osD^vPX*<>"


def panels(titles: Sequence[str], x: str, y: str, columns: int = 4) -> tuple[Figure, list[Axes]]:
    columns = min(len(titles), columns)
    rows = -(-len(titles) // columns)
    figure = Figure((max(6.4, 2.7 * columns + 1.5), max(4, 2.5 * rows)), layout="constrained")
    figure.supxlabel(_literal(x))
    figure.supylabel(_literal(y))
    axes = [figure.add_subplot(rows, columns, number + 1) for number in range(len(titles))]
    for title, panel in zip(titles, axes, strict=True):
        panel.set_title(_literal(title))
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def line(axes: Axes, label: str, points: Mapping[Any, ArrayLike]) -> None:
    """Plot each point's mean and standard deviation over seeds. Points at names are not joined."""
    seeds = [np.asarray(values) for values in points.values()]
    named = any(isinstance(x, str) for x in points)
    axes.errorbar(
        [_literal(str(x)) for x in points] if named else list(points),
        [values.mean() for values in seeds],
        [values.std(ddof=1) if values.size > 1 else 0 for values in seeds],
        label=_literal(label),
        marker=_MARKERS[len(axes.containers) % len(_MARKERS)],
        markersize=6 if named or len(points) == 1 else 3,
        linestyle="none" if named else "-",
        elinewidth=0.7,
    )
    axes.grid(alpha=0.3)


def heat_map(axes: Axes, cells: Mapping[tuple[float, float], float]) -> None:
    xs, ys = (sorted(set(values)) for values in zip(*cells, strict=True))
    grid = np.array([[cells.get((x, y), np.nan) for x in xs] for y in ys])
    axes.imshow(grid, cmap="Blues", origin="lower", aspect="auto")
    axes.set_xticks(range(len(xs)), [f"{x:.3g}" for x in xs])
    axes.set_yticks(range(len(ys)), [f"{y:.3g}" for y in ys])
    for (x, y), value in cells.items():
        ink = "white" if value > 0.4 * np.nanmin(grid) + 0.6 * np.nanmax(grid) else "black"
        axes.text(xs.index(x), ys.index(y), f"{value:.1f}", color=ink, ha="center", va="center")


def save(figure: Figure, *paths: Path) -> None:
    """Save with one legend for all panels, as PDF if the suffix says so and otherwise as PNG."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        figure.legend(entries.values(), entries, loc="outside right upper", frameon=False)
    for path in paths:
        with replacing(path) as stream:
            if path.suffix == ".pdf":
                with rc_context({"pdf.fonttype": 42}):  # publishers refuse the default, Type 3
                    figure.savefig(stream, format="pdf", metadata={"CreationDate": None})
            else:
                figure.savefig(stream, format="png")


def _literal(text: str) -> str:
    return text.replace("$", r"\$")
