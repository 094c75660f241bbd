"""Runs the Dockerfile's install and start commands in a scratch folder, with no Docker engine.

The image's paths move under that folder. The host stands in for the base image and for apt.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from string import Template

CHECKOUT = Path(__file__).resolve().parents[1]


def replay(root: Path) -> None:
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "DCRFAE_DATA")}
    folder, entry = root, []
    for line in (CHECKOUT / "Dockerfile").read_text().splitlines():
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
            subprocess.run(argument, shell=True, cwd=folder, env=environment, check=True)
        elif instruction == "ENTRYPOINT":
            entry = json.loads(argument)
        elif instruction not in ("", "#", "FROM", "RUN"):
            raise SystemExit(f"cannot replay: {line}")

    shutil.rmtree(root / "opt/dcrfae")  # only the installed wheel is left
    parse = "-m dcrfae.parse model=run/model input=in.conllu output=out.conllu"
    evaluate = "-m dcrfae.evaluate gold=in.conllu system=out.conllu"
    shutil.copy(CHECKOUT / "tests/inputs/clean.conllu", folder / "in.conllu")
    for command in ([*entry, "out=run"], ["python", *parse.split()], ["python", *evaluate.split()]):
        subprocess.run(command, cwd=folder, env=environment, check=True)
    if json.loads((folder / "run/metrics.json").read_text())["test"]["all"] < 70:
        raise SystemExit("the installed package did not learn the synthetic grammar")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        replay(Path(scratch))
