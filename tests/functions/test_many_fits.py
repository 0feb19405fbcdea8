import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.regression.rolling import RollingOLS

import xlregress
from tests.cases import X, Y, shops
from tests.support import close, column, failure, notes, ranges, rows_by_label
from xlregress.functions import REGBY, REGROLLING, CellError

DATA = shops()
SALES, TABLE = ranges(DATA, "Sales"), ranges(DATA, "Price", "Ads")


def test_each_group_has_its_own_fit():
    table = REGBY(SALES, TABLE, ranges(DATA, "Region"), None, "se=HC1", ranges(DATA, "W"))
    assert table[0] == [
        "Group",
        "Intercept",
        "Price",
        "Ads",
        "SE Intercept",
        "SE Price",
        "SE Ads",
        "Observations",
        "R Square",
    ]
    for name, group in pd.DataFrame(DATA).groupby("Region"):
        fit = smf.wls("Sales ~ Price + Ads", group, weights=group.W).fit(cov_type="HC1")
        assert list(rows_by_label(table)[name].values()) == close(
            [*fit.params, *fit.bse, len(group), fit.rsquared]
        )


def test_a_group_that_cannot_be_fitted_says_why():
    table = REGBY([*Y, 1.0, 9.0], [*X, 1.0, 9.0], [2024.0] * 5 + [7.0, None])
    assert column(table, "Group") == ["7", "2024"]
    assert column(table, "x") == [CellError.NA, close(0.6)]
    assert "2 distinct x" in notes(table)


def test_a_group_without_the_baseline_is_not_compared_with_another():
    table = REGBY([1.0, 2, 4, 5, 1, 2, 4, 5], list("AABBBBCC"), list("ppppqqqq"))
    assert column(table, "x[B]") == [close(3), CellError.NA]


@pytest.mark.parametrize("window", [4, 7, 30, 60])
def test_windows_against_statsmodels(window):
    expected = RollingOLS(DATA["Sales"], sm.add_constant(np.array(TABLE[1:])), window).fit()
    theirs = np.column_stack(
        [np.arange(2, 62), expected.params, expected.bse, expected.nobs, expected.rsquared]
    )
    assert REGROLLING(SALES, TABLE, float(window))[1:] == close(theirs[window - 1 :], rel=1e-5)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("linear", {}),
        ("quadratic", {}),
        ("growth", {}),
        ("linear", {"intercept": False}),
        ("linear", {"se": "HC3"}),
    ],
)
def test_a_long_trending_series_keeps_its_digits(model, options):
    random, rows = np.random.default_rng(0), 1500 if options else 20_000
    time = 1e6 + np.arange(rows)
    y, weights = 5e8 + 3 * time + random.normal(size=rows).cumsum(), random.uniform(1, 9, rows)
    y[random.random(rows) < 0.02] = np.nan
    text = "; ".join(f"{name}={value}" for name, value in options.items())
    table = REGROLLING(y.tolist(), time.tolist(), 50.0, model, text, weights.tolist())
    for end in (50, 777, rows - 3):
        part = slice(end - 50, end)
        fit = xlregress.fit(y[part], time[part], model, weights=weights[part], **options)
        assert table[end - 49] == close(
            [end, *fit.coefficients, *fit.std_errors, fit.observations, fit.r_squared], 1e-9
        )


def test_windows_that_are_singular_or_perfect():
    table = REGROLLING([1.0, 2, 3, 5, 9, 4], [1.0, 2, 3, 3, 3, 7], 3.0)
    assert column(table, "x") == [1, close(2), CellError.NA, close(-0.75)]
    assert column(table, "SE x")[0] == 0


@pytest.mark.parametrize("window", [1.0, 6.0, 2.5, "all"])
def test_a_window_that_does_not_fit(window):
    assert "window" in failure(REGROLLING(Y, X, window))


def test_slopes_survive_a_missing_baseline_and_groups_leave_x():
    x = ranges(DATA, "Sales", "Price", "Region")
    assert REGBY(SALES, x, ranges(DATA, "Region"), None, "notes=no") == REGBY(
        SALES, ranges(DATA, "Price"), ranges(DATA, "Region")
    )
    coast = ["Coast", *(DATA["Region"] != "North").tolist()]
    row = rows_by_label(REGBY(SALES, x, coast))["TRUE"]
    expected = smf.ols(
        "Sales ~ Price + Region", pd.DataFrame(DATA).query("Region != 'North'")
    ).fit()
    assert row["Price"] == close(expected.params["Price"])
    assert row["Intercept"] is row["Region[West]"] is CellError.NA
