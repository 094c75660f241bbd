"""Prints the tables of docs/reference/speed.md. Each figure has a peer in the same run.

    DCRFAE_DATA=data python experiments/benchmark.py [--device cuda] [part ...]

DCRFAE_DATA holds han2019, ud2 and world, or is one of them.
"""

import argparse
import os
from pathlib import Path

import torch
from benchmarks import clustering, commands, editor, inference, peak, queries, threads, universal

_FOLDERS = "han2019", "ud2", "world"
PARTS = {
    "inference": inference.against_peers,
    "queries": queries.against_peers,
    "lengths": inference.by_length,
    "peak": peak.of_kernels,
    "threads": threads.against_public_ways,
    "training": commands.training,
    "corruptions": commands.corruptions,
    "first-run": commands.first_run,
    "universal": universal.against_udpipe,
    "growth": universal.growth,
    "editor": editor.while_it_learns,
    "seeds": commands.seeds,
    "presets": commands.presets,
    "sizes": commands.by_size,
    "parsing": commands.parsing,
    "clustering": clustering.against_peer,
    "large-clustering": clustering.at_scale,
}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    arguments.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = arguments.parse_args()
    given = Path(os.environ.get("DCRFAE_DATA", "data")).resolve()
    data = given.parent if given.name in _FOLDERS else given
    if not all((data / name).is_dir() for name in _FOLDERS):
        arguments.error("set DCRFAE_DATA to the folder that holds han2019, ud2 and world")
    if wrong := set(options.parts) - set(PARTS):
        arguments.error(f"there is no part {wrong.pop()}")

    gpu = f", {torch.cuda.get_device_name()}" if options.device == "cuda" else ""
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads{gpu}")
    for part in options.parts or PARTS:
        print()
        for number, row in enumerate(PARTS[part](data, options.device)):
            print(f"| {' | '.join(row)} |" + f"\n|{'---|' * len(row)}" * (number == 0), flush=True)


if __name__ == "__main__":
    main()
