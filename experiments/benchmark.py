"""Training speed and memory of each back end, side by side in one run.

    DCRFAE_DATA=data/han2019 python experiments/benchmark.py

Every row is the real command, from start to exit, with its kernels already compiled.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import torch


class Measured(NamedTuple):
    train_seconds: float
    total_seconds: float
    peak_mib: float
    accuracy: float


def measure(*settings: str) -> Measured:
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile() as log:
        command = [sys.executable, "-m", "dcrfae.train", *settings, f"out={out}"]
        began = perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = perf_counter() - began
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
        metrics = json.loads(Path(out, "metrics.json").read_text())
    mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measured(metrics["train_seconds"], seconds, mib, metrics["dev"]["le10"])


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--language", default="basque")
    arguments.add_argument("--epochs", type=int, default=20)
    arguments.add_argument("--repeats", type=int, default=3, help="the median is shown")
    options = arguments.parse_args()

    paths = [("cpu", "torch_struct"), ("cpu", "numba")]
    paths += [("cuda", "torch_struct")] if torch.cuda.is_available() else []
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else "no GPU"
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads, {gpu}\n")
    print(
        "| device | trees | training (s) | speed-up | start to exit (s) | peak MiB | dev accuracy |"
    )
    print("|---|---|---|---|---|---|---|")
    peer = None
    for device, backend in paths:
        settings = f"+lang={options.language}", "variant=fl", f"device={device}", f"trees={backend}"
        measure(*settings, "epochs=1")
        runs = [measure(*settings, f"epochs={options.epochs}") for _ in range(options.repeats)]
        row = Measured(*map(median, zip(*runs, strict=True)))
        peer = peer or row
        print(
            f"| {device} | {backend} | {row.train_seconds:.1f} "
            f"| {peer.train_seconds / row.train_seconds:.1f}× | {row.total_seconds:.1f} "
            f"| {row.peak_mib:.0f} | {row.accuracy:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
