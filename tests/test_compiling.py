"""The cache of compiled kernels."""

import os
import subprocess
import sys

import numba
import platformdirs
import pytest

from dcrfae.core import compiling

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
