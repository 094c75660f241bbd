"""`dcrfae report`: a sweep's tables and plots."""

import csv
import io
import logging
import re
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from matplotlib.figure import Figure

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.core.errors import InputError, unknown
from dcrfae.core.files import write_text
from dcrfae.pictures import plots
from dcrfae.runs.language_table import heading, language_table
from dcrfae.runs.sweeps import Sweep, Values, is_number, read_sweep
from dcrfae.scoring.latex import tabular
from dcrfae.scoring.tables import markdown

log = logging.getLogger(__name__)

_MOST_LINES = 10  # with more settings of the other keys, a plot shows their mean


def main(settings: config.Report, call: Call) -> None:
    print(write_report(settings))


def write_report(settings: config.Report) -> str:
    """Returns the Markdown table."""
    sweep = read_sweep(Path(settings.input))
    runs = [run for seeds in sweep.runs.values() for run in seeds]
    names = dict.fromkeys(name for run in runs for name in run if name != "collapsed")
    metrics = sorted(names, key=lambda name: "." not in name)  # the accuracies come first
    metric = settings.metric or metrics[0]
    if metric not in metrics:
        raise unknown("metric", metric, metrics)

    folder = Path(settings.output) if settings.output else Path(settings.input) / "report"
    _check_folder(folder, settings.overwrite)
    shown = [[*sweep.keys, "runs", *metrics]]
    exact: list[list[Any]] = [
        [
            *sweep.keys,
            "runs",
            *(f"{m}{part}" for m in metrics for part in ("", ".std")),
            "collapsed",
        ]
    ]
    for values, seeds in sweep.runs.items():
        figures = [_mean_and_deviation(seeds, name) for name in metrics]
        cells = (" ± ".join(f"{x:.2f}" for x in pair if x is not None) for pair in figures)
        collapsed = round(sum(_measured(seeds, "collapsed")))
        count = f"{len(seeds)} ({collapsed} collapsed)" if collapsed else str(len(seeds))
        shown.append([*("" if v is None else str(v) for v in values), count, *cells])
        numbers = (x for pair in figures for x in pair)
        exact.append([*map(_as_text, values), len(seeds), *numbers, collapsed])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(exact)
    write_text(folder / "table.csv", text.getvalue())
    write_text(folder / "table.md", markdown(shown) + "\n")
    readable = [[heading(name) for name in shown[0]], *shown[1:]]
    write_text(folder / "table.tex", tabular(readable, len(sweep.keys)) + "\n")
    if "lang" in sweep.keys:
        rows, labels, caption = language_table(sweep, metric)
        write_text(folder / "languages.md", f"{caption}\n\n{markdown(rows, labels)}\n")
        write_text(folder / "languages.tex", f"% {caption}\n{tabular(rows, labels)}\n")

    for key in sweep.keys:
        _plot_over(sweep, key, metric, folder)
    numeric = [k for i, k in enumerate(sweep.keys) if all(is_number(v[i]) for v in sweep.runs)]
    for pair in combinations(numeric, 2):
        figure, (axes,) = plots.panels([_label(metric)], *pair)
        plots.heat_map(axes, {k: fmean(v) for k, v in _grouped(sweep, pair, metric).items()})
        _save(figure, folder, "-".join(pair))
    log.info(f"The tables and plots are in {folder}")
    return markdown(shown)


def _check_folder(folder: Path, overwrite: bool) -> None:
    """Tables and plots may be replaced only in a folder that an earlier report has filled."""
    table = folder / "table.csv"
    is_ours = table.is_file() and re.match(rb"([^\n]*,)?runs,[^\n]*\.std[,\n]", table.read_bytes())
    patterns = "table.*", "languages.*", "*.png", "*.pdf"
    other = next((path for pattern in patterns for path in folder.glob(pattern)), None)
    if other and not is_ours and not overwrite:
        raise InputError(
            f"{other} is not of an earlier report; choose another output=, or add overwrite=true"
        )


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a name such as `=1+1.conllu` as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value


def _measured(seeds: list[Values], metric: str) -> list[float]:
    return [run[metric] for run in seeds if metric in run]


def _mean_and_deviation(seeds: list[Values], metric: str) -> tuple[float | None, float | None]:
    values = _measured(seeds, metric)
    return fmean(values) if values else None, stdev(values) if len(values) > 1 else None


def _grouped(sweep: Sweep, keys: tuple[str, ...], metric: str) -> dict[Any, list[float]]:
    groups = defaultdict(list)
    for values, seeds in sweep.runs.items():
        for value in _measured(seeds, metric):
            groups[tuple(values[sweep.keys.index(key)] for key in keys)].append(value)
    return groups


def _plot_over(sweep: Sweep, key: str, metric: str, folder: Path) -> None:
    others = tuple(other for other in sweep.keys if other != key)
    if len(_grouped(sweep, others, metric)) > _MOST_LINES:
        others = ()
    groups = _grouped(sweep, (key, *others), metric)
    is_numeric = all(is_number(x) for x, *_ in groups)
    lines = defaultdict[str, dict[Any, list[float]]](dict)
    for (x, *rest), values in groups.items():
        label = " ".join(f"{k}={v}" for k, v in zip(others, rest, strict=True))
        lines[label][x if is_numeric else str(x)] = values
    figure, (axes,) = plots.panels([""], key, _label(metric))
    for label, points in lines.items():
        plots.line(axes, label, dict(sorted(points.items())))
    _save(figure, folder, key)


def _label(metric: str) -> str:
    return f"{metric} (%)" if "." in metric or metric == "agreement" else metric


def _save(figure: Figure, folder: Path, name: str) -> None:
    plots.save(figure, folder / f"{name}.png", folder / f"{name}.pdf")
