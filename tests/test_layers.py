"""Imports follow the flow of data. The contracts are in pyproject.toml."""

import subprocess
import sys
from pathlib import Path


def test_imports_point_down_the_layers():
    program = "import sys, importlinter.cli as cli; sys.exit(cli.lint_imports(no_cache=True))"
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0 and "0 broken" in done.stdout, done.stdout + done.stderr
