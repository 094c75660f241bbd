"""Runs the Dockerfile's install and start commands in a scratch folder, with no Docker engine.

The image's paths move under that folder. The host stands in for the base image and for apt, and
build arguments keep their defaults. The commands run with no home. Started as root, they also run
as a user who has no name and cannot write to the install.
"""

import json
import os
import pwd
import re
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

CHECKOUT = Path(__file__).resolve().parents[1]
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
IS_ROOT = os.geteuid() == 0


class Image(NamedTuple):
    folder: Path
    environment: dict[str, str]
    entry: list[str]


def build(root: Path) -> Image:
    # Root's own Python may lie in its home, where no other user can run it.
    environment = {"PATH": SYSTEM_PATH if IS_ROOT else os.environ["PATH"]}
    host = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "TORCH")}
    folder, entry = root, []
    for line in (CHECKOUT / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        instruction, _, argument = re.sub(
            r"(?<=[ =])/(opt|project)", rf"{root}/\1", line
        ).partition(" ")
        if instruction == "WORKDIR":
            folder = Path(argument)
            folder.mkdir(parents=True, exist_ok=True)
        elif instruction == "COPY":
            *sources, target = argument.split()
            for source in (CHECKOUT / name for name in sources):
                if source.is_dir():
                    ignored = shutil.ignore_patterns("__pycache__")
                    shutil.copytree(source, folder / target, ignore=ignored)
                else:
                    shutil.copy(source, folder / target)
        elif instruction == "ENV":
            name, _, value = argument.partition("=")
            environment[name] = Template(value).substitute(environment)
        elif instruction == "RUN" and not argument.startswith("apt-get"):
            subprocess.run(argument, shell=True, cwd=folder, env=host | environment, check=True)
        elif instruction == "ENTRYPOINT":
            entry = json.loads(argument)
        elif instruction not in ("", "#", "ARG", "FROM", "RUN"):
            raise SystemExit(f"cannot replay: {line}")
    shutil.rmtree(root / "opt/dcrfae")  # only the installed wheel is left
    return Image(folder, environment, entry)


def stranger() -> dict[str, Any]:
    """The options of `subprocess.run` for a user who is not in the password file."""
    known = {user.pw_uid for user in pwd.getpwall()}
    number = next(number for number in count(12345) if number not in known)
    return {"user": number, "group": number, "extra_groups": []}


def use(image: Image) -> None:
    folder, user = image.folder, stranger() if IS_ROOT else {}
    environment = image.environment | {"HOME": "/"}  # as Docker sets it for such a user
    shutil.copy(CHECKOUT / "tests/inputs/clean.conllu", folder / "in.conllu")
    (folder / "in.conllu").chmod(0o644)
    (folder / "in.raw").write_text("The gulls left the harbour. A sailor saw them.\n")
    for command in (
        f"{' '.join(image.entry)} out=run",
        "dcrfae parse model=run/model input=in.conllu output=out.conllu",
        "dcrfae evaluate gold=in.conllu system=out.conllu",
        "dcrfae report input=run",
        "dcrfae train data.annotated=in.conllu +preset=universal out=tagged",
        "dcrfae evaluate gold=in.conllu system=tagged/model json=universal.json",
        "dcrfae train data.train=in.raw +preset=universal out=raw",
        "dcrfae parse model=raw/model input=in.raw output=raw.conllu",
    ):
        subprocess.run(command.split(), cwd=folder, env=environment, check=True, **user)
    if json.loads((folder / "run/metrics.json").read_text())["test"]["all"] < 70:
        raise SystemExit("the installed package did not learn the synthetic grammar")
    if json.loads((folder / "universal.json").read_text())["all"] < 100:
        raise SystemExit("the installed universal model did not learn its annotation")
    if not (folder / "raw/CREDITS.md").is_file():
        raise SystemExit("the universal model's credits are not in its run's folder")
    for kind, pattern in (("kernels", "*.nbc"), ("fonts", "fontlist*.json")):
        if not any((folder / ".cache").rglob(pattern)):
            raise SystemExit(f"the cache of {kind} is not in the mounted folder")


if __name__ == "__main__":
    os.umask(0o022)  # as in `docker build`
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        use(build(Path(scratch)))
