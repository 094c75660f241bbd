"""A sweep as papers print it: a row for each system, a column for each language, and the mean."""

from collections import defaultdict
from statistics import fmean, stdev
from typing import Any, NamedTuple

from dcrfae.config.keys import Role, having
from dcrfae.runs.sweeps import Sweep, rank

_LIMITS = {"le10": "≤10", "le15": "≤15", "all": "all"}
_HEADINGS = {"lang": "Language", "mu": "μ", "p": "p", "em": "EM", "l1": "L1", "lr": "Learning rate"}
_MISSING = "–"


class LanguageTable(NamedTuple):
    rows: list[list[str]]  # the first is the heading
    labels: int  # how many columns name the row
    caption: str


def heading(name: str) -> str:
    """Put a key or a metric in words: `test.le10` is "Test ≤10"."""
    split, _, limit = name.partition(".")
    if limit in _LIMITS:
        return f"{split.capitalize()} {_LIMITS[limit]}"
    return _HEADINGS.get(name) or name.replace(".", " ").replace("_", " ").capitalize()


def language_table(sweep: Sweep, metric: str) -> LanguageTable:
    keys = _row_keys(sweep)
    cells = defaultdict[tuple[Any, ...], dict[Any, list[float]]](dict)
    for values, seeds in sweep.runs.items():
        settings = dict(zip(sweep.keys, values, strict=True))
        row = cells[tuple(settings[key] for key in keys)]
        if accuracies := [run[metric] for run in seeds if metric in run]:
            row[settings["lang"]] = accuracies
    languages = list(dict.fromkeys(values[sweep.keys.index("lang")] for values in sweep.runs))
    names = [str(language or "other").replace("_", " ").title() for language in languages]
    rows = [[*map(heading, keys), *names, "Mean"]]
    for values in sorted(cells, key=lambda values: [rank(value) for value in values]):
        row = cells[values]
        is_complete = len(row) == len(languages)  # or the mean would not compare with the others
        rows.append(
            [
                *("" if value is None else str(value) for value in values),
                *(_cell(row.get(language, [])) for language in languages),
                f"{fmean(map(fmean, row.values())):.1f}" if is_complete else _MISSING,
            ]
        )
    hidden = [key for key in sweep.keys if key not in ("lang", *keys)]
    return LanguageTable(rows, len(keys), _caption(metric, cells, hidden))


def _row_keys(sweep: Sweep) -> list[str]:
    """List the swept keys, except those that have their own value in each language, as if tuned."""

    def count(keys: list[str]) -> int:
        return len({tuple(values[sweep.keys.index(k)] for k in keys) for values in sweep.runs})

    others = [key for key in sweep.keys if key != "lang"]
    needed: list[str] = []
    for key in others:
        if key in having(Role.CHOICE) or count(["lang", *needed, key]) > count(["lang", *needed]):
            needed.append(key)
    return [key for key in others if count([*needed, key]) == count(needed)]


def _cell(seeds: list[float]) -> str:
    if not seeds:
        return _MISSING
    return f"{fmean(seeds):.1f}" + (f" ± {stdev(seeds):.1f}" if len(seeds) > 1 else "")


def _caption(metric: str, cells: dict[Any, dict[Any, list[float]]], hidden: list[str]) -> str:
    split, _, limit = metric.partition(".")
    length = f"of at most {limit[2:]} words" if limit.startswith("le") else "of any length"
    counts = [len(seeds) for row in cells.values() for seeds in row.values()]
    fewest, most = min(counts), max(counts)
    caption = f"Directed accuracy (%) on {split} sentences {length}"
    if most == 1:
        caption += ", of one seed."
    else:
        seeds = most if fewest == most else f"{fewest} to {most}"
        caption += f": mean and standard deviation of {seeds} seeds."
    return caption + (f" Set for each language: {', '.join(hidden)}." if hidden else "")
