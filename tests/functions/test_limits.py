"""Past a stated limit, the refusal comes before the work: here under caps on memory and CPU."""

import os
import subprocess
import sys

import pytest

from tests.support import require

SET_UP = """
import resource, numpy as np
from xlregress.functions import *
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
def numbers(*shape): return np.random.default_rng(shape).uniform(1, 2, shape).tolist()
def names(rows, each): return [f"id{i // each}" for i in range(rows)]
"""


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        ("REGFIT(numbers(200_000), names(200_000, 1))", "names the rows"),
        ("REGFIT(numbers(200_000), names(200_000, 2))", "100,000 categories"),
        ("REGFIT(numbers(200_000), names(200_000, 200))", "rows × terms"),
        ("REGFIT(numbers(5000), numbers(5000, 400), 'poly10')", "4,000 terms"),
        ("REGFIT(numbers(9), None, 'y = ' + 'EXP(a*' * 1000 + 'x' + ')' * 1000)", "nests more"),
        ("REGBY(numbers(200_000), None, names(200_000, 3))", "separate fits"),
        ("REGROLLING(numbers(200_000), None, 5000, None, 'method=lad')", "separate fits"),
        ("REGFIT(numbers(200_000), None, None, 'method=kernel')", "10,000"),
        ("REGLOCAL(numbers(200_000), None, numbers(200_000, 2))", "5,000"),
    ],
)
def test_refused_within_a_gigabyte(call, cure):
    require(sys.platform == "linux", "the caps are Linux's")
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", f"{SET_UP}\nprint({call})"]
    assert cure in subprocess.check_output(command, env=environment, encoding="utf-8")
