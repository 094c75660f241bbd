import platform
import re

import numpy as np
import pytest
from numba import njit

from dcrfae.trees.cpu import eisner, lanes


@njit
def exponentials(chart):
    for row in range(len(chart)):
        lanes.store(chart, row, 0, lanes.exp(lanes.load(chart, row, 0)))
    return chart


def test_exp_is_that_of_numpy():
    x = np.concatenate([np.linspace(-708, 709, 7996), [0, -1e-300, -1e4, -np.inf]])
    found = exponentials(x.reshape(-1, 1, lanes.LANES).copy()).ravel()
    np.testing.assert_allclose(found, np.exp(x), rtol=1e-13)
    assert found[-4] == 1


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86-64 assembly")
def test_the_chart_is_filled_by_vector_instructions_alone():
    fill = njit(eisner._fill_chart.py_func)  # code from the disk cache cannot be inspected
    fill(1, *lanes.charts(3, 2), False)
    (assembly,) = fill.inspect_asm().values()
    assert re.search(r"maxpd", assembly) and not re.search(r"(max|add)sd", assembly)
