"""Dev accuracy on sentences of at most 10 words, as a mean over languages and seeds.

    DCRFAE_DATA=data/han2019 python experiments/accuracy.py variant=fl prior=ud

The arguments go to `dcrfae.train`. Runs that `--out` holds already are not repeated.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import mean

LANGUAGES = ["basque", "danish", "dutch", "portuguese", "slovene", "swedish"]


def accuracy(language: str, seed: int, settings: list[str], out: Path) -> float:
    folder = out / f"{language}-{seed}"
    if not (folder / "metrics.json").exists():
        command = [sys.executable, "-m", "dcrfae.train", f"+lang={language}", f"seed={seed}"]
        done = subprocess.run(
            [*command, f"out={folder}", *settings], capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(done.stderr)
    return float(json.loads((folder / "metrics.json").read_text())["dev"]["le10"])


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("settings", nargs="*", help="such as variant=fl prior=ud")
    arguments.add_argument("--languages", nargs="+", default=LANGUAGES)
    arguments.add_argument("--seeds", type=int, default=3)
    arguments.add_argument("--out", type=Path, default=Path("runs/accuracy"))
    options = arguments.parse_args()
    out = options.out / ("_".join(options.settings).replace("/", "-") or "defaults")
    means = []
    for language in options.languages:
        runs = [accuracy(language, seed, options.settings, out) for seed in range(options.seeds)]
        means.append(mean(runs))
        print(
            f"{language:<12}{means[-1]:5.1f}  ({', '.join(f'{run:.1f}' for run in runs)})",
            flush=True,
        )
    print(f"{'mean':<12}{mean(means):5.1f}")


if __name__ == "__main__":
    main()
