"""NIST's Statistical Reference Datasets. Also imported under Wine, so it needs no test tool."""

import json
import math
from typing import NamedTuple


class LinearProblem(NamedTuple):
    name: str
    arguments: tuple  # for REGFIT: y, x, model, options
    coefficients: list
    std_errors: list
    certified: dict


def nist_linear(path):
    """`path` is nist/linear.json."""
    problems = []
    for problem in json.loads(path.read_text()):
        data, model, certified = problem["data"], problem["model"], problem["certified"]
        y = [[float(value)] for value in data["y"]]
        columns = [map(float, data[name]) for name in problem["predictors"]]
        arguments = (
            y,
            [list(row) for row in zip(*columns, strict=True)],
            f"poly{model['degree']}" if model["degree"] > 1 else None,
            None if model["intercept"] else "intercept=no",
        )
        expected = [list(map(float, certified[key])) for key in ("parameters", "std_errors")]
        problems.append(LinearProblem(problem["name"], arguments, *expected, certified))
    return problems


def digits(value, exact):
    """NIST's log relative error: the number of correct digits, at most 16."""
    error = abs(value - exact) / (abs(exact) or 1)
    return 16.0 if error < 1e-16 else -math.log10(error)
