import numpy as np
import pytest
from scipy import stats

from tests.support import close, column, failure, notes, with_header
from xlregress.functions import REGPRIORITY, REGSAMPLESIZE


def power(n, k, r2=0.13):
    return stats.ncf.sf(stats.f.isf(0.05, k, n - k - 1), k, n - k - 1, n * r2 / (1 - r2))


@pytest.mark.parametrize("predictors", [1, 5, 40])
def test_observations_are_the_fewest_with_enough_power(predictors):
    rule, needed = column(REGSAMPLESIZE(None, float(predictors)), "Observations")
    assert rule == close(5.0**predictors)
    assert power(needed - 1, predictors) < 0.8 <= power(needed, predictors)


def test_predictors_are_the_most_with_enough_power():
    most = REGSAMPLESIZE(60.0, None, "r_square=0.3; power=90%; show=Power, Predictors")
    assert power(60, most + 1, 0.3) < 0.9 <= power(60, most, 0.3)
    assert f"{power(60, 3):.1%}" in notes(REGSAMPLESIZE(60.0, 3.0))
    assert "Give n" in failure(REGSAMPLESIZE())


SIGNS = [
    [None, "Site", "Staff", "Range"],
    ["Site", "=", ">", ">="],
    ["Staff", "<", "=", "<="],
    ["Range", "<=", "≥", "="],
]


def iterated():
    matrix = np.array([[1, 1.5, 1.25], [0.5, 1, 0.75], [0.75, 1.25, 1]])
    shares = np.linalg.matrix_power(matrix, 60).sum(axis=1)
    return shares / shares.sum()


@pytest.mark.parametrize(
    "table",
    [
        SIGNS,
        [row[1:] for row in SIGNS],
        SIGNS[1:],
        [[None, ">", 1.25], [None, None, "< ="], [None, None, "="]],
    ],
)
def test_priorities_are_the_limit_of_iterating(table):
    assert column(REGPRIORITY(table), "Priority") == close(iterated())


def test_consistent_ratios_give_back_their_weights():
    table = [[1.0, 2.0, 6.0], [None, 1.0, 3.0], [None, None, 1.0]]
    assert column(REGPRIORITY(table), "Priority") == close([0.6, 0.3, 0.1])


def test_scores_are_matched_by_name_and_line_up():
    scores = with_header(
        Shop=list("abc"), Range=[1.0, None, 3.0], Site=[5.0, 2.0, 0.0], Staff=[2.0, 2.0, 4.0]
    )
    assert REGPRIORITY(SIGNS, scores) == close(
        [["Composite"], [iterated() @ [5, 2, 1]], [""], [iterated() @ [0, 4, 3]]]
    )


@pytest.mark.parametrize(
    ("table", "cure"),
    [
        ([[1.0, 2.0]], "square"),
        ([[1.0, None], [None, 1.0]], "x1 with x2 is missing"),
        ([[1.0, -2.0], [1.0, 1.0]], "above 0"),
    ],
)
def test_bad_tables(table, cure):
    assert cure in failure(REGPRIORITY(table))
