"""Runs the jobs that the ledger lacks, a process to a core."""

import logging
import multiprocessing
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Self

import torch
from omegaconf import DictConfig, OmegaConf
from tqdm.auto import tqdm

from studies.jobs import Job, Row
from studies.ledger import Ledger

OmegaConf.register_new_resolver("root", lambda: Path(__file__).resolve().parents[2].as_posix())


class Runner:
    def __init__(self, settings: DictConfig) -> None:
        self.ledger, self.device = Ledger(Path(settings.results)), str(settings.device)
        context = multiprocessing.get_context("spawn")
        self.pool = ProcessPoolExecutor(settings.workers or os.cpu_count(), context, _set_up)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.shutdown(cancel_futures=True)

    def run(self, title: str, jobs: Iterable[Job]) -> None:
        distinct = {(job.key, job.seeds.start, job.seeds.stop): job for job in jobs}
        # In order of language, so that a worker reads each one once.
        left = [distinct[key] for key in sorted(distinct) if distinct[key] not in self.ledger]
        done = len(distinct) - len(left)
        if not left:
            return
        try:
            for job, rows in tqdm(self._results(left), title, len(distinct), initial=done):
                self.ledger.add(job, rows)
        finally:
            self.ledger.save()

    def _results(self, jobs: list[Job]) -> Iterator[tuple[Job, list[Row]]]:
        futures = {self.pool.submit(job.perform, self.device): job for job in jobs}
        for future in as_completed(futures):
            yield futures[future], future.result()


def _set_up() -> None:
    torch.set_num_threads(1)
    logging.disable(logging.WARNING)
