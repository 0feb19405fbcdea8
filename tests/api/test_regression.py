import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import xlregress
from tests.cases import X, Y, shops
from tests.support import close


@pytest.mark.parametrize("rows", [30, 20_000])
@pytest.mark.parametrize("order", ["C", "F"])
def test_arrays(rows, order):
    random = np.random.default_rng(0)
    x = np.asarray(random.normal(5, 2, (rows, 3)), order=order)
    y = x @ [0.01, 0.02, 0] + random.normal(size=rows)
    before = x.copy()
    fit, expected = xlregress.fit(y, x), sm.OLS(y, sm.add_constant(x)).fit()
    assert fit.terms == ["Intercept", "x1", "x2", "x3"]
    pairs = {
        "coefficients": "params", "std_errors": "bse", "t_stats": "tvalues", "p_values": "pvalues",
        "r_squared": "rsquared", "adj_r_squared": "rsquared_adj", "f_stat": "fvalue",
        "f_p_value": "f_pvalue", "fitted": "fittedvalues", "residuals": "resid",
    }  # fmt: skip
    for ours, theirs in pairs.items():
        np.testing.assert_allclose(getattr(fit, ours), getattr(expected, theirs), 1e-8, 1e-12)
    assert fit.conf_int(99) == pytest.approx(expected.conf_int(0.01))
    assert fit.forecast(x[:2]) == close(expected.fittedvalues[:2])
    assert fit.forecast(x[0]) == close(expected.fittedvalues[:1])
    assert (x == before).all()


def test_a_data_frame_with_gaps_categories_and_dates():
    frame = (
        pd.DataFrame(shops()).drop(columns="W").assign(Day=pd.date_range("2024-01-01", periods=60))
    )
    frame.loc[3, "Ads"], frame.loc[5, "Region"], frame.loc[7, "Day"] = np.nan, None, pd.NaT
    frame["Price"] = frame.Price.astype("Float64").where(frame.index != 9)
    plain = frame.dropna().assign(
        Price=lambda d: d.Price.astype(float), Day=lambda d: d.index + 45292
    )
    expected = smf.ols("Sales ~ Price + Ads + Region + Day", plain).fit(cov_type="HC3")
    fit = xlregress.fit(frame.Sales, frame, se="HC3")
    assert sorted(fit.std_errors) == close(sorted(expected.bse), rel=1e-6)
    assert fit.forecast(frame.head(2)) == close(expected.fittedvalues[:2])


@pytest.mark.parametrize(
    "x",
    [X, tuple(X), range(1, 6), np.arange(1, 6), [[v] for v in X], {"Age": X}, pd.Series(X), None],
)
def test_every_form_of_one_column(x):
    fit = xlregress.fit(Y, x)
    assert fit.coefficients == close([2.2, 0.6])
    assert fit.forecast(6) == close([5.8])
    assert fit.forecast([6, 7]) == close([5.8, 6.4])


@pytest.mark.parametrize(
    ("arguments", "options", "cure"),
    [
        ((Y, X[:4]), {}, "5 rows but x has 4"),
        ((Y, np.array([1, 2, np.inf, 4, 5])), {}, "Row 3 of x is infinite"),
        ((Y, X), {"intercpt": False}, '"intercept"'),
        ((Y, X), {"method": "osl"}, '"ols"'),
        (([], []), {}, "no row"),
        ((np.ones((5, 2)), X), {}, "one column"),
        ((Y, {"a": X, "b": X[:2]}), {}, "equal length"),
    ],
)
def test_mistakes_raise(arguments, options, cure):
    with pytest.raises(xlregress.RegressionError, match=cure):
        xlregress.fit(*arguments, **options)


def test_the_summary_reads_like_r():
    lines = [" ".join(line.split()) for line in str(xlregress.fit(Y, X)).splitlines()]
    assert "Estimate Std. Error t value Pr(>|t|)" in lines
    assert "x 0.6 0.2828 2.121 0.124" in lines
    assert "Residual standard error: 0.8944 on 3 degrees of freedom" in lines
    assert "F-statistic: 4.5 on 1 and 3 DF, p-value: 0.124" in lines


def test_the_first_formula_waits_for_no_slow_import():
    code = "import sys, xlregress.functions as f; f.REGFIT([2., 4, 5]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True
    ).stdout.split()
    assert "xlregress.functions" in loaded
    assert not {"scipy.stats", "scipy.optimize", "lark", "babel", "xlwings", "pandas"} & set(loaded)


def test_what_pandas_knows_is_respected():
    frame = pd.DataFrame({"y": Y, "Group": pd.Categorical([1, 2, 1, 2, 3]), "x": X})
    assert xlregress.fit(frame.y, frame.Group).terms == ["Intercept", "Group[2]", "Group[3]"]
    with pytest.raises(xlregress.RegressionError, match="different indexes"):
        xlregress.fit(frame.y.sort_values(), frame[["x"]])
    assert (xlregress.fit(Y, X, level=0.99).conf_int() == xlregress.fit(Y, X).conf_int(0.99)).all()
