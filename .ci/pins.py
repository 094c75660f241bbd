"""Writes constraints.txt, or checks it on every platform, from the packages' metadata alone.

python .ci/pins.py check
python .ci/pins.py lowest    # prints the lowest versions that the project admits
python .ci/pins.py write [options of `uv pip compile`, such as --upgrade-package numba]
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
CONSTRAINTS = CHECKOUT / "constraints.txt"
PYTHONS = "3.11", "3.12", "3.13"
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
MACOS = "14.0"
# These install from source with no compiler. SQLAlchemy 1.4 has no wheel for Python 3.13.
FROM_SOURCE = "antlr4-python3-runtime", "sqlalchemy"
HEADER = """\
# The versions that make, CI and the Docker image install. `make constraints` writes this file.
# The CUDA libraries are left to PyTorch, so that the pins suit each of its builds.
"""


def resolve(torch: str, *options: str, preferred: str = "") -> dict[str, str]:
    """The requirement line of each package that the project and its extras need, by name."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "resolved.txt")
        output.write_text(preferred)  # uv keeps the versions that its output file has
        done = subprocess.run(
            [
                *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-"),
                *("--quiet", "--no-header", "--annotation-style=line"),
                *(f"--python={sys.executable}", f"--output-file={output}", *options),
            ],
            # `===` shuts out local builds such as +cpu, which need less than the published one.
            input=f"torch==={torch}",
            cwd=CHECKOUT,
            env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS},
            text=True,
            stdout=subprocess.DEVNULL,
        )
        if done.returncode:
            raise SystemExit(f"error: the pins do not resolve with {' '.join(options)}")
        return without_cuda(output.read_text())


def without_cuda(resolved: str) -> dict[str, str]:
    """Leave out NVIDIA's libraries, and whatever only they need."""
    lines, parents = {}, {}
    for line in resolved.splitlines():
        requirement, _, via = line.partition("# via ")
        name = requirement.partition("==")[0]
        lines[name], parents[name] = requirement.strip(), set(via.split(", "))
    cuda = {name for name in lines if name.startswith(("cuda-", "nvidia-"))}
    while more := {name for name in lines.keys() - cuda if parents[name] <= cuda}:
        cuda |= more
    return {name: line for name, line in lines.items() if name not in cuda}


def pins() -> dict[str, str]:
    found = re.findall(r"^([\w.-]+)==(\S+)", CONSTRAINTS.read_text(), re.MULTILINE)
    return {re.sub(r"[_.]", "-", name.lower()): version for name, version in found}


def write(*options: str) -> None:
    """One set of versions for all platforms. Those of today stay wherever they are valid."""
    universal = "--universal", f"--python-version={PYTHONS[0]}", "--fork-strategy=fewest"
    today = CONSTRAINTS.read_text()
    lines = resolve(pins()["torch"], "--all-extras", *universal, *options, preferred=today)
    # A constraint installs nothing by itself, so it needs no marker.
    versions = (line.partition(" ;")[0] for line in lines.values())
    CONSTRAINTS.write_text(HEADER + "".join(f"{version}\n" for version in versions))


def lowest() -> list[str]:
    """Each direct dependency at its lower bound, but for PyTorch."""
    extras = (f"--extra={name}" for name in ("embedding", "joblib", "optuna", "submitit"))
    return list(resolve(pins()["torch"], "--resolution=lowest-direct", *extras).values())


def check_one(target: tuple[str, str]) -> None:
    """Every package must be pinned, so that no new release can change the outcome."""
    pinned, (platform, python) = pins(), target
    needed = resolve(
        pinned["torch"],
        *(f"--python-platform={platform}", f"--python-version={python}"),
        *("--all-extras", f"--constraints={CONSTRAINTS.name}", "--only-binary=:all:"),
        *(f"--no-binary={name}" for name in FROM_SOURCE),
    )
    if loose := ", ".join(sorted(needed.keys() - pinned.keys())):
        raise SystemExit(f"error: {loose} not pinned for {platform}; run `make constraints`")


def check() -> None:
    first, *others = product(PLATFORMS, PYTHONS)
    check_one(first)  # alone, so that a common failure is told once
    with ThreadPoolExecutor(len(others)) as pool:  # each mostly waits for the package index
        list(pool.map(check_one, others))
    print(f"The pins resolve on {len(PLATFORMS)} platforms, with Python {', '.join(PYTHONS)}.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["check"]:
            check()
        case ["lowest"]:
            print(*lowest(), sep="\n")
        case ["write", *options]:
            write(*options)
            check()
        case _:
            raise SystemExit(__doc__)
