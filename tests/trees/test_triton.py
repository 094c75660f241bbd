"""The CUDA kernels without a GPU. `test_contract.py` runs them on one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

triton = pytest.importorskip("triton")


@pytest.mark.parametrize("check", ["short", "undefined", "longer_than_a_tile"])
@pytest.mark.slow
def test_the_interpreter_agrees_with_the_oracles(check):
    done = subprocess.run(
        [sys.executable, "-m", "tests.trees.interpreted", check],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TRITON_INTERPRET": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("capability", "chart", "tile"), [(80, "fp32", 16), (90, "fp64", 32)])
@pytest.mark.slow
def test_compiles_ahead_of_time(capability, chart, tile):
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource

    from dcrfae.trees.gpu import eisner, inside_outside

    kinds = {"lengths": "*i64", "heads": "*i64", "charts": f"*{chart}", "size": "i32"}
    for kernel, flags in ((eisner.kernel, {}), (inside_outside.kernel, {"ARCS": True})):
        constants = {"TILE": tile} | flags
        signature = {
            name: "constexpr" if name in constants else kinds.get(name, "*fp32")
            for name in kernel.arg_names
        }
        compiled = triton.compile(
            ASTSource(kernel, signature, constants),
            target=GPUTarget("cuda", capability, 32),
            options={"num_warps": tile // 4},
        )
        assert f".target sm_{capability}" in compiled.asm["ptx"] and compiled.asm["cubin"]
