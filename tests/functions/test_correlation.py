"""Correlation and description against pandas, scipy and algebra."""

import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.cases import X, Y
from tests.support import close, column, failure, figures, notes, ranges, rows_by_label, with_header
from xlregress import functions as f
from xlregress.functions import CellError

RANDOM = np.random.default_rng(4)
FULL = pd.DataFrame(np.round(RANDOM.normal(size=(40, 4)).cumsum(axis=1), 1), columns=list("ABCD"))
GAPPY = FULL.mask(RANDOM.random(FULL.shape) < 0.15)


def matrix(table):
    return [list(row.values()) for row in rows_by_label(table).values()]


@pytest.mark.parametrize("frame", [FULL, GAPPY], ids=["full", "gaps"])
@pytest.mark.parametrize("kind", ["pearson", "spearman", "kendall"])
def test_matrices_and_p_values(frame, kind):
    cells = ranges(frame, *"ABCD")
    assert matrix(f.REGCORREL(cells, None, f"correlation={kind}")) == close(frame.corr(kind).values)
    pair = frame[["A", "B"]].dropna()
    test = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}[
        kind
    ]
    expected = test(pair.A, pair.B)
    table = f.REGCORRTEST(cells, None, f"correlation={kind}; level=90")
    row = dict(zip(table[0], table[1], strict=True))
    assert [row["r"], row["P-value"], row["n"]] == close([*expected, len(pair)])
    assert len(column(table, "r")) == 6
    if kind == "pearson":
        assert [row["Lower 90%"], row["Upper 90%"]] == close(
            list(expected.confidence_interval(0.9))
        )


def test_partial_correlation_has_the_t_of_the_regression():
    complete = GAPPY.dropna()
    expected = sm.OLS(complete.A, sm.add_constant(complete[["B", "C", "D"]])).fit()
    table = f.REGCORRTEST(ranges(GAPPY, *"ABCD"), None, "correlation=partial")
    assert column(table, "t Stat")[:3] == close(expected.tvalues[1:])
    assert column(table, "P-value")[:3] == close(expected.pvalues[1:])
    repeated = ranges(FULL.assign(E=FULL.A + FULL.B), *"ABE")
    assert '"E"' in failure(f.REGCORREL(repeated, None, "correlation=partial"))


def test_sample_covariance():
    assert matrix(f.REGCOVAR(ranges(GAPPY, *"ABCD"), None, "sample=yes")) == close(
        GAPPY.cov().values
    )
    assert f.REGCOVAR(X, Y) == close(1.2)


@pytest.mark.parametrize("offset", [1e9, 1e15])
@pytest.mark.parametrize("unit", [2.0**-500, 1.0, 2.0**440])
def test_offsets_units_and_far_rows_cost_no_digits(offset, unit):
    x = [(offset + value) * unit for value in X]
    assert f.REGCORREL(x, Y) == close(0.6**0.5, rel=1e-14)
    assert f.REGCORREL([*x, 0.0], [*Y, None]) == close(0.6**0.5, rel=1e-14)


def test_text_and_constant_columns():
    table = f.REGCORREL(with_header(Name=list("vwxyz"), A=X, B=Y, C=[0.1] * 5))
    assert table[0] == ["", "A", "B", "C"]
    assert table[3][1:] == [CellError.NA] * 3
    assert "left out: Name" in notes(table)
    assert "no variation in: C" in notes(table)
    assert f.REGCORREL([1.0, 1.0, 1.0, 5.0], [1.0, 2.0, 4.0, None]) is CellError.NA


def test_options_in_the_place_of_more():
    assert "Options go in" in failure(f.REGCORREL(ranges(FULL, "A", "B"), "correlation=kendall"))


def test_descriptive_statistics():
    values = GAPPY.B.dropna()
    half_width = stats.t.interval(0.99, len(values) - 1, scale=stats.sem(values))[1]
    counts = values.value_counts()
    expected = {
        "Mean": values.mean(), "Standard Error": values.sem(), "Median": values.median(),
        "Mode": next(v for v in values if counts[v] == counts.max()),
        "Standard Deviation": values.std(), "Sample Variance": values.var(),
        "Kurtosis": values.kurt(), "Skewness": values.skew(), "Range": np.ptp(values),
        "Minimum": values.min(), "Maximum": values.max(), "Sum": values.sum(),
        "Count": len(values), "Confidence Level(99.0%)": half_width,
    }  # fmt: skip
    table = rows_by_label(f.REGDESCRIBE(ranges(GAPPY, *"ABCD"), "level=99"))
    assert list(table) == list(expected)
    assert [row["B"] for row in table.values()] == close(list(expected.values()))
    assert f.REGDESCRIBE(X, "show=Mode") is CellError.NA


def test_variance_of_numbers_far_from_zero():
    values = [1e9 + 0.2] + [1e9 + 0.1, 1e9 + 0.3] * 50
    centre = sum(map(Fraction, values)) / 101
    exact = sum((Fraction(value) - centre) ** 2 for value in values) / 100
    assert f.REGDESCRIBE(values, "show=Sample Variance") == close(float(exact), rel=1e-14)


def test_the_lower_tail_has_its_own_critical_value():
    test = figures(f.REGVARTEST(X, [2.0, 4.0, 9.0, 20.0]))
    assert test["F Critical one-tail"] == close(stats.f.ppf(0.05, 4, 3))
    assert f.REGVARTEST(X, Y, "show=F") == close(2.5 / 1.5)


def test_work_that_would_take_minutes_is_refused():
    wide = np.random.default_rng(0).normal(size=(10, 900)).tolist()
    assert "fewer columns" in failure(f.REGCORREL(wide, None, "correlation=kendall"))


def test_a_tau_on_a_limit_has_the_strength_that_starts_there():
    # 21 concordant pairs and 7 discordant ones, of 28.
    table = f.REGCORRTEST(list(range(8)), [7, 0, 1, 2, 3, 4, 5, 6], "correlation=kendall")
    assert (column(table, "r"), column(table, "Strength")) == ([0.5], ["noticeable"])


@pytest.mark.parametrize("kind", ["pearson", "spearman"])
def test_rounding_never_decides_the_strength(kind):
    words = {2: "weak", 6: "moderate", 10: "noticeable"}  # by 20·r, which is 20 − Σd² for 5 ranks
    for order in itertools.permutations(range(5)):
        twentieths = abs(20 - sum((i - j) ** 2 for i, j in enumerate(order)))
        if twentieths in words:
            a, b = [0.1 * i for i in range(5)], [7 + 0.3 * j for j in order]
            assert f.REGCORRTEST(a, b, f"correlation={kind}; show=Strength") == words[twentieths]
