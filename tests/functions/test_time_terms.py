"""LAG, DIFF, the parts of a date and the order in time, against pandas and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.support import close, column, failure, notes, rows_by_label, with_header
from xlregress.functions import CellError
from xlregress.functions.many_fits import REGBY
from xlregress.functions.regression import REGEQUATION, REGFIT, REGFORECAST, REGRESID, REGSTATS

ROWS = 48
_RANDOM = np.random.default_rng(3)
DATA = pd.DataFrame({"When": pd.date_range("2019-01-01", periods=ROWS, freq="MS")})
DATA["Date"] = DATA.When.dt.strftime("%Y-%m-%d")
DATA["Serial"] = (DATA.When - pd.Timestamp("1899-12-30")).dt.days.astype(float)
DATA["Ads"] = _RANDOM.normal(10, 2, ROWS)
DATA["Sales"] = 50 + DATA.Ads + pd.Series(_RANDOM.normal(0, 5, ROWS)).ewm(alpha=0.3).mean()


def cells(frame, *names):
    return with_header(**{name: frame[name] for name in names})


def fitted(frame, names, model=None, options=None):
    return REGFIT(cells(frame, "Sales"), cells(frame, *names), model, options)


@pytest.mark.parametrize("options", [None, "time=Date", "missing=error"])
def test_lag_stays_within_a_group(options):
    frame = DATA.assign(Firm=["A", "B"] * 24, Date=DATA.Date[:24].repeat(2).to_numpy())
    frame["Before"] = frame.groupby("Firm").Sales.shift()
    ranges = cells(frame, "Sales"), cells(frame, "Date", "Ads"), cells(frame, "Firm")
    table = REGBY(*ranges, "LAG(y, 1)", options)
    for row, (_, part) in zip(table[1:3], frame.groupby("Firm"), strict=True):
        assert row[1:3] == close(smf.ols("Sales ~ Before", part).fit().params)


def test_changes_on_both_sides():
    model = "DIFF(y) ~ DIFF(Ads)"
    expected = smf.ols("Sales ~ Ads", DATA[["Sales", "Ads"]].diff()).fit().params
    table = fitted(DATA, ["Ads"], model)
    assert list(rows_by_label(table)) == ["Intercept", "DIFF(Ads)"]
    assert column(table, "Coefficient") == close(expected)
    y, x = cells(DATA, "Sales"), cells(DATA, "Ads")
    assert REGFORECAST(y, x, [[9.0], [12.0]], model) == close([[CellError.NA], [expected @ [1, 3]]])
    assert str(REGEQUATION(y, x, model)).count("DIFF(") == 2
    assert "*(B3 - B2)" in str(REGEQUATION(y, x, model, "cells=B3, B2"))


@pytest.mark.parametrize(
    ("part", "peer", "second"),
    [
        ("QUARTER", "quarter", "Q2"),
        ("MONTH", "month", "February"),
        ("WEEKDAY", "day_of_week", "Tuesday"),
    ],
)
def test_parts_of_a_date(part, peer, second):
    model = f"{part}(Date) + YEAR(Date)"
    expected = smf.ols(f"Sales ~ C(When.dt.{peer}) + When.dt.year", DATA).fit()
    table = fitted(DATA, ["Date"], model)
    assert table[2][0] == f"{part}(Date)[{second}]"
    assert column(table, "Coefficient") == close(expected.params, 1e-7)
    new = pd.DataFrame({"When": pd.to_datetime(["2023-05-17", "2024-12-01"])})
    found = REGFORECAST(
        cells(DATA, "Sales"), cells(DATA, "Date"), [["2023-05-17"], [45627.0]], model
    )
    assert [row[0] for row in found] == close(expected.predict(new), 1e-7)


def test_a_cell_tests_the_number_of_a_month():
    y, x = cells(DATA, "Sales"), cells(DATA, "Date")
    text = str(REGEQUATION(y, x, 'YEAR(Date) + WEEKDAY(Date) + (MONTH(Date)="May")', "cells=B2"))
    assert all(part in text for part in ("*YEAR(B2)", "(WEEKDAY(B2, 2)=7)", "(MONTH(B2)=5)"))


def test_a_month_that_the_data_lacks_has_no_forecast():
    frame = DATA[DATA.When.dt.month != 5]
    y, x = cells(frame, "Sales"), cells(frame, "Date")
    table = REGFORECAST(y, x, [["2023-05-01"]], "MONTH(Date)", "show=all")
    assert column(table, "Forecast") == [CellError.NA]
    assert '"May"' in notes(table)


def test_small_numbers_are_no_dates():
    assert "is no date" in failure(fitted(DATA, ["Ads"], "MONTH(Ads)"))


@pytest.mark.parametrize(
    ("form", "peer"), [("%B", "month"), ("%b", "month"), ("%a", "day_of_week")]
)
def test_names_are_in_calendar_order(form, peer):
    table = fitted(DATA.assign(Name=DATA.When.dt.strftime(form)), ["Name"])
    expected = smf.ols(f"Sales ~ C(When.dt.{peer})", DATA).fit().params
    assert column(table, "Coefficient") == close(expected)


@pytest.mark.parametrize("order", [np.arange(ROWS)[::-1], _RANDOM.permutation(ROWS)])
@pytest.mark.parametrize(("time", "named"), [("Date", ""), ("Serial", "; time=Serial")])
@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("Ads + LAG(y, 2)", "level=95%"),
        ("DIFF(y) ~ DIFF(Ads)", "level=95%"),
        ("Ads", "method=ar1"),
        ("Ads", "se=newey-west"),
    ],
)
def test_the_order_of_the_rows_does_not_matter(order, time, named, model, options):
    frame = DATA.iloc[order]
    expected = fitted(DATA, ["Ads"], model, options)
    table = fitted(frame, [time, "Ads"], model, options + named)
    for label in ("Coefficient", "Standard Error"):
        assert column(table, label) == close(column(expected, label))
    plain = REGRESID(cells(DATA, "Sales"), cells(DATA, "Ads"), model, options)
    moved = REGRESID(cells(frame, "Sales"), cells(frame, time, "Ads"), model, options + named)
    assert column(moved, "Residual") == close([column(plain, "Residual")[i] for i in order])


def test_repeated_times():
    frame = DATA.assign(Date=DATA.Date[:24].repeat(2).to_numpy()[::-1])
    assert "same time as row" in failure(fitted(frame, ["Date", "Ads"], "LAG(Ads)", "time=Date"))
    assert fitted(frame, ["Date", "Ads"], "LAG(Ads)") == fitted(frame, ["Ads"], "LAG(Ads)")


@pytest.mark.parametrize("dated", [False, True])
def test_ar1_carries_the_last_error_forward(dated):
    from statsmodels.regression.linear_model import GLS

    frame, ahead = DATA[::-1] if dated else DATA, np.array([1, 2, 6])
    y, x, model, new = cells(frame, "Sales"), None, None, [[ROWS + float(h)] for h in ahead]
    known, later = np.arange(1.0, ROWS + 1), ROWS + ahead
    if dated:
        x, model, known, later = cells(frame, "Date", "Ads"), "Ads", DATA.Ads, [9.0] * 3
        new = [[f"2023-0{h}-01", 9.0] for h in ahead]
    rho = np.ravel(REGSTATS(y, x, model, "method=ar1; show=Rho"))[0]
    design, steps = np.column_stack([np.ones(ROWS), known]), np.arange(ROWS)
    peer = GLS(DATA.Sales.to_numpy(), design, rho ** np.abs(steps - steps[:, None])).fit()
    points, left = np.column_stack([np.ones(3), later]), rho**ahead
    moved = points - left[:, None] * design[-1]
    variances = peer.scale * (1 - left**2) + ((moved @ peer.cov_params()) * moved).sum(axis=1)
    table = REGFORECAST(y, x, new, model, "method=ar1; show=all")
    assert column(table, "Forecast") == close(points @ peer.params + left * peer.resid[-1])
    assert column(table, "Standard Error") == close(np.sqrt(variances))
