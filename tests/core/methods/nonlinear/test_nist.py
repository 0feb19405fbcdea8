import json

import pytest

from tests.nist import digits
from tests.support import rows_by_label, shared_data
from xlregress.functions import REGFIT, REGSTATS


def problems():
    return json.loads(shared_data("nist/nonlinear.json").read_text())


def arguments(problem, start=None):
    data, model = problem["data"], problem["model"]
    x = [list(map(float, row)) for row in zip(*map(data.get, problem["predictors"]), strict=True)]
    pairs = zip(problem["certified"]["parameter_names"], problem.get(start, ()), strict=False)
    options = start and "start=" + ", ".join(f"{name}:{value}" for name, value in pairs)
    return list(map(float, data["y"])), x, f"{model['response']} = {model['expression']}", options


def worst_digits(problem, table, label, key):
    rows, certified = rows_by_label(table), problem["certified"]
    pairs = zip(certified["parameter_names"], certified[key], strict=True)
    return min(digits(rows[name][label], float(value)) for name, value in pairs)


@pytest.mark.parametrize("start", ["start1", "start2"])
@pytest.mark.parametrize("index", range(27))
def test_from_each_published_start(index, start):
    problem = problems()[index]
    table = REGFIT(*arguments(problem, start))
    assert worst_digits(problem, table, "Coefficient", "parameters") >= 7, problem["name"]
    if problem["name"] != "Lanczos1":  # its residuals are rounding errors
        assert worst_digits(problem, table, "Standard Error", "std_errors") >= 7, problem["name"]


@pytest.mark.parametrize("index", range(27))
def test_with_no_start(index):
    problem = problems()[index]
    y, x, model, _ = arguments(problem)
    if problem["name"] == "ENSO":  # NIST lists its two interchangeable waves in descending order
        sigma = REGSTATS(y, x, model, "show=Standard Error")
        assert digits(sigma, float(problem["certified"]["residual_sd"])) >= 9
    else:
        table = REGFIT(y, x, model)
        assert worst_digits(problem, table, "Coefficient", "parameters") >= 7, problem["name"]
