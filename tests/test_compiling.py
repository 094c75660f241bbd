"""Compiled kernels: their cache and their threads."""

import logging
import os
import subprocess
import sys
from functools import partial

import numba
import numpy as np
import platformdirs
import pytest
import torch

from dcrfae.core import compiling
from dcrfae.core.threads import forked, launch

_HEAD = "from dcrfae.core.compiling import kernel\n"


@pytest.mark.parametrize(
    ("helper", "call"),
    [("@kernel()\ndef value():\n    return {}\n", "value()"), ("value = {}\n", "value")],
    ids=["function", "constant"],
)
def test_a_change_in_another_file_is_compiled_afresh(helper, call, tmp_path):
    (tmp_path / "outer.py").write_text(
        f"{_HEAD}from inner import value\n@kernel()\ndef run():\n    return {call}\n"
    )
    program = "from outer import run; print(run(), sum(run.stats.cache_hits.values()))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    seen = []
    for value in (1, 1, 2):
        (tmp_path / "inner.py").write_text(_HEAD + helper.format(value))
        command = [sys.executable, "-B", "-c", program]
        seen.append(subprocess.check_output(command, cwd=tmp_path, env=environment).split())
    assert seen == [[b"1", b"0"], [b"1", b"1"], [b"2", b"0"]]


def test_kernels_run_where_no_cache_can_be_written(tmp_path, monkeypatch, caplog):
    blocked = tmp_path / "a file"  # not even root can make a folder in it
    blocked.touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(blocked))
    monkeypatch.setattr(compiling, "__file__", str(blocked / "compiling.py"))
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: blocked)
    monkeypatch.setattr(compiling, "_cache_root", compiling._cache_root.__wrapped__)
    double = compiling.kernel()(lambda x: 2 * x)
    assert double(4) == 8 and double.stats.cache_path is None
    assert "NUMBA_CACHE_DIR" in caplog.text


def test_the_first_compilation_is_announced_once(monkeypatch, caplog):
    monkeypatch.setattr(compiling, "_cache_root", lambda: None)
    monkeypatch.setattr(compiling._announcer, "has_spoken", False)
    with caplog.at_level(logging.INFO, "dcrfae"):
        numba.njit(lambda x: x)(1)
        assert not caplog.messages, "that was the user's own"
        double = compiling.kernel()(lambda x: 2 * x)
        assert double(4) == 8 and double(0.5) == 1
    assert caplog.messages == [compiling.NOTICE]


@numba.njit(nogil=True)
def _note_threads(seen, failing, thread):
    if forked(thread):
        return
    first, step, _ = thread
    if first == failing:
        raise MemoryError
    seen[first] += step


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_a_kernel_runs_once_on_each_thread_and_its_failure_is_raised(threads, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(threads)
    seen, used = np.zeros(4, np.int64), min(threads, numba.config.NUMBA_NUM_THREADS)
    launch(_note_threads, seen, -1)
    assert seen.tolist() == [used] * used + [0] * (4 - used)
    with pytest.raises(MemoryError):
        launch(_note_threads, seen, used - 1)


def test_a_second_run_compiles_nothing(tmp_path):
    command = [sys.executable, "-m", "dcrfae.train", "epochs=1", "out=run", "overwrite=true"]
    for _ in range(2):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert compiling.NOTICE not in done.stderr
