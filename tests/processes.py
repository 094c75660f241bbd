"""Runs a Python program in a process of its own, without waiting seconds for its imports.

The process is forked from a server that has made them. A test of starting up, or of a variable that
is read on import, needs `subprocess` instead.
"""

import gc
import multiprocessing
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from dcrfae.core.compiling import NOTICE

_SLOW = [
    *(f"dcrfae.commands.{name}" for name in ("running", "train", "parse", "evaluate", "show")),
    *("dcrfae.runs.run", "dcrfae.pictures.plots", "numba.np.arraymath", "torch._dynamo"),
]
_STREAMS = ("stdin", "r"), ("stdout", "w"), ("stderr", "w")


def python(*arguments, cwd=".", stdin=None, **environment):
    """Like `subprocess.run` on `python -m NAME …` or `python FILE …`, with the output as text."""
    arguments = list(map(str, arguments))
    environment = os.environ | {key: str(value) for key, value in environment.items()}
    # A forked process would wait five minutes for joblib's idle workers to end.
    if sys.platform != "linux" or "hydra/launcher=joblib" in arguments:
        options = {"input": stdin, "capture_output": True, "encoding": "utf-8"}
        done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, **options)
        return _without_notice(done)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_SLOW)
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name, _ in _STREAMS]
        files[0].write_text(stdin or "", encoding="utf-8")
        process = context.Process(target=_run, args=(arguments, cwd, environment, files))
        process.start()
        process.join()
        printed = (file.read_text(encoding="utf-8") for file in files[1:])
        return _without_notice(subprocess.CompletedProcess(arguments, process.exitcode, *printed))


def _without_notice(done):
    """Which test meets a kernel first is a matter of chance."""
    done.stderr = re.sub(f".*{re.escape(NOTICE)}\n", "", done.stderr)
    return done


def _run(arguments, cwd, environment, files):
    gc.freeze()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, ((name, mode), file) in enumerate(zip(_STREAMS, files, strict=True)):
        with file.open(mode + "b") as opened:
            os.dup2(opened.fileno(), number)
        if name == "stdin":  # which multiprocessing has closed
            sys.stdin = os.fdopen(number, encoding="utf-8")
    if arguments[0] == "-m":
        sys.argv, sys.path[0] = arguments[1:], str(Path.cwd())
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv, sys.path[0] = arguments, str(Path(arguments[0]).parent)
        runpy.run_path(arguments[0], run_name="__main__")
