"""The figures of all runs, a row each, in one CSV file."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from time import monotonic

import filelock
import numpy as np
from numpy.typing import NDArray

from dcrfae.core.files import write_text
from studies.jobs import Job, Row

KEY = ("corpus", "language", "settings", "scope")
COLUMNS = (
    *KEY,
    "seed",
    *(f"{split}_{limit}" for split in ("dev", "test") for limit in ("le10", "le15", "all")),
    *("every_le10", "classes", "agreement", "dev_ensemble", "noun_f1", "verb_f1"),
    *("dev_function_le10", "test_function_le10", "test_function_all"),
    *("held_out_likelihood", "arc_length", "objective"),
    *("accuracy_by_epoch", "loss_by_epoch"),
)


class Ledger:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows, self._saved = self._read(), monotonic()

    def __contains__(self, job: Job) -> bool:
        return all((*job.key, str(seed)) in self.rows for seed in job.seeds)

    def add(self, job: Job, rows: Iterable[Row]) -> None:
        """Keep them, and save the file unless that was done in the last few seconds."""
        for row in rows:
            self.rows[*job.key, row["seed"]] = dict(zip(KEY, job.key, strict=True)) | row
        if monotonic() - self._saved > 10:
            self.save()

    def save(self) -> None:
        """Write the rows, beside whatever another experiment has added meanwhile."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(self.path.with_suffix(".lock")):
            self.rows, self._saved = self._read() | self.rows, monotonic()
            text = io.StringIO()
            used = [c for c in COLUMNS if any(row.get(c) for row in self.rows.values())]
            writer = csv.DictWriter(text, used, lineterminator="\n", extrasaction="ignore")
            writer.writeheader()
            order = sorted(self.rows, key=lambda key: (key[:-1], int(key[-1])))
            writer.writerows(self.rows[key] for key in order)
            write_text(self.path, text.getvalue())

    def values(self, jobs: Iterable[Job], column: str) -> NDArray[np.float64]:
        """`[jobs, seeds]`, with a further axis for a curve; NaN where nothing was measured."""
        cells = [
            [self.rows[*job.key, str(seed)].get(column) or "nan" for seed in job.seeds]
            for job in jobs
        ]
        values = np.array([[cell.split() for cell in row] for row in cells], dtype=np.float64)
        return values if column.endswith("_by_epoch") else values[..., 0]

    def dev(self, jobs: Iterable[Job]) -> NDArray[np.float64]:
        """`[jobs, seeds]`, on the sentences that each job's language is tuned on."""
        return np.concatenate([self.values([job], job.source.tuned_on) for job in jobs])

    def best(self, lines: Iterable[list[Job]], column: str) -> NDArray[np.float64]:
        """For each language, the highest mean of any line."""
        return np.asarray(np.max([self.values(jobs, column).mean(1) for jobs in lines], 0))

    def _read(self) -> dict[tuple[str, ...], Row]:
        if not self.path.exists():
            return {}
        with self.path.open(encoding="utf-8", newline="") as stream:
            return {tuple(row[k] for k in (*KEY, "seed")): row for row in csv.DictReader(stream)}
