"""The regression functions against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.stattools import durbin_watson

from tests.cases import URAL_X, URAL_Y, X, Y, shops
from tests.support import close, column, failure, figures, notes, ranges, rows_by_label, with_header
from xlregress import functions as f
from xlregress.functions import CellError

DATA = shops()
FRAME = pd.DataFrame(DATA)
SALES, TABLE, WEIGHTS = (
    ranges(DATA, "Sales"),
    ranges(DATA, "Price", "Ads", "Region"),
    ranges(DATA, "W"),
)
NEW = {"Price": [7.0, 20.0], "Ads": [3.0, 12.0], "Region": ["West", "North"]}
MODELS = {
    None: "Sales ~ Price + Ads + Region",
    "quadratic": "Sales ~ Price + I(Price**2) + Ads + I(Ads**2) + Region",
    "hyperbolic": "Sales ~ I(1/Price) + I(1/Ads) + Region",
    "logarithmic": "Sales ~ np.log(Price) + np.log(Ads) + Region",
    "Price + LN(Ads) + Region + Price*Region": "Sales ~ Price*Region + np.log(Ads)",
    "Price*Region": "Sales ~ Price:Region",
    "LN(y) ~ SQRT(Ads) + (Price - Ads/10)": "np.log(Sales) ~ np.sqrt(Ads) + I(Price - Ads/10)",
}


def reference(formula, weighted=False, **covariance):
    return smf.wls(formula, FRAME, weights=FRAME.W if weighted else 1.0).fit(
        use_t=True, **covariance
    )


def assert_same_terms(table, expected, alpha=0.05):
    theirs = np.column_stack(
        [
            expected.params,
            expected.bse,
            expected.tvalues,
            expected.pvalues,
            expected.conf_int(alpha),
        ]
    )
    ours = sorted(list(row.values()) for row in rows_by_label(table).values())
    assert np.array(ours) == pytest.approx(np.array(sorted(theirs.tolist())), rel=1e-8)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_terms_and_statistics(model, weighted):
    expected = reference(MODELS[model], weighted)
    arguments = (SALES, TABLE, model, "level=99%", WEIGHTS if weighted else None)
    assert_same_terms(f.REGFIT(*arguments), expected, 0.01)
    ours = figures(f.REGSTATS(*arguments))
    jacobian = 2 * np.log(FRAME.Sales).sum() if MODELS[model].startswith("np.log") else 0
    theirs = {
        "R Square": expected.rsquared,
        "Adjusted R Square": expected.rsquared_adj,
        "Standard Error": np.sqrt(expected.scale),
        "F": expected.fvalue,
        "Significance F": expected.f_pvalue,
        "AIC": expected.aic + 2 + jacobian,  # R counts the variance as a parameter
        "BIC": expected.bic + np.log(60) + jacobian,
        "Durbin-Watson": durbin_watson(expected.wresid),
    }
    assert {label: ours[label] for label in theirs} == close(theirs)


@pytest.mark.parametrize("model", MODELS)
def test_forecasts(model):
    expected = reference(MODELS[model]).get_prediction(pd.DataFrame(NEW)).summary_frame()
    back = np.exp if MODELS[model].startswith("np.log") else np.asarray
    table = f.REGFORECAST(SALES, TABLE, ranges(NEW, "Region", "Price", "Ads"), model, "show=all")
    labels = {"Forecast": "mean", "Lower 95%": "obs_ci_lower", "Mean Upper 95%": "mean_ci_upper"}
    for ours, theirs in labels.items():
        assert column(table, ours) == close(back(expected[theirs]))
    assert column(table, "Extrapolated") == [False, True]


def test_forecast_limits_need_the_new_weight():
    new, model = ranges(NEW, "Price"), "Price"
    fit = smf.wls("Sales ~ Price", FRAME, weights=1 / FRAME.Price**2).fit()
    mean = fit.t_test([[1, 7], [1, 20]])
    margin = stats.t.ppf(0.975, 58) * np.sqrt(mean.sd**2 + fit.scale * np.array([49, 400]))
    expected = np.column_stack([mean.effect - margin, mean.effect + margin])
    by_range = (1 / DATA["Price"] ** 2).tolist()
    assert f.REGFORECAST(SALES, TABLE, new, model, "show=Lower", "1/Price^2") == [
        [close(lower)] for lower in expected[:, 0]
    ]
    given = f.REGFORECAST(SALES, TABLE, 20.0, model, "show=Upper; new_weight=0.0025", by_range)
    assert given == close(expected[1, 1])
    table = f.REGFORECAST(SALES, TABLE, new, model, "show=all", by_range)
    assert column(table, "Lower 95%") == [CellError.NA] * 2
    assert "new_weight" in notes(table)


def test_no_intercept_gives_every_category_its_own_constant():
    table = f.REGFIT(SALES, TABLE, None, "intercept=no")
    assert_same_terms(table, reference("Sales ~ 0 + Region + Price + Ads"))


@pytest.mark.parametrize(
    ("model", "logged"), [("exponential", "Ads"), ("growth", "Ads"), ("power", "np.log(Ads)")]
)
def test_curves_report_the_equation_as_written(model, logged):
    expected = reference(f"np.log(Sales) ~ {logged}")
    table = f.REGFIT(SALES, ranges(DATA, "Ads"), model)
    written = np.column_stack([expected.params, expected.conf_int()])
    written[: 2 if model == "growth" else 1] = np.exp(written[: 2 if model == "growth" else 1])
    assert np.array([[row[1], *row[5:]] for row in table[1:3]]) == pytest.approx(written)
    assert column(table, "P-value") == close(expected.pvalues)
    assert table[1][0] == "a"
    assert "log scale" in notes(table)


def test_a_curve_on_dates_forecasts_though_its_constant_underflows():
    days = 45292.0 + np.arange(9)
    y = (3 * 1.2 ** np.arange(9) * (1 + 0.01 * (-1) ** np.arange(9))).tolist()
    table = f.REGFIT(y, days.tolist(), "exponential")
    assert table[1][1] is CellError.NA
    assert "nearer origin" in notes(table)
    expected = np.exp(np.polyval(np.polyfit(np.arange(9), np.log(y), 1), 9))
    assert f.REGFORECAST(y, days.tolist(), 45301.0, "exponential") == close(expected)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("options", "covariance"),
    [
        *((f"se={kind}", {"cov_type": kind}) for kind in ("HC0", "HC1", "HC2", "HC3")),
        ("se=newey-west; lags=4", {"cov_type": "HAC", "cov_kwds": {"maxlags": 4}}),
        ("se=Newey West", {"cov_type": "HAC", "cov_kwds": {"maxlags": 3}}),
        (
            "se=cluster; cluster=Town",
            {"cov_type": "cluster", "cov_kwds": {"groups": np.arange(60) % 9}},
        ),
    ],
)
def test_robust_errors_hold_for_every_test_and_interval(options, covariance, weighted):
    expected = reference("Sales ~ Price + Ads", weighted, **covariance)
    x = with_header(Price=DATA["Price"], Town=np.arange(60) % 9, Ads=DATA["Ads"])
    rest = ("Price + Ads", options, WEIGHTS if weighted else None)
    assert_same_terms(f.REGFIT(SALES, x, *rest), expected)
    test = figures(f.REGFTEST(SALES, x, *rest))
    assert [test["F"], test["P-value"]] == close([expected.fvalue, float(expected.f_pvalue)])
    assert rows_by_label(f.REGANOVA(SALES, x, *rest))["Ads"]["Significance F"] == close(
        expected.pvalues["Ads"]
    )
    nested = f.REGFTEST(SALES, x, rest[0], f"{options}; against=Ads; show=F", rest[2])
    assert nested == close(expected.tvalues["Price"] ** 2)
    upper = f.REGFORECAST(SALES, x, [[7.0, 3.0]], rest[0], f"{options}; show=Mean Upper", rest[2])
    assert upper == close(expected.t_test([1, 7, 3]).conf_int()[0, 1])


def test_the_cluster_column_is_no_predictor():
    assert column(f.REGFIT(SALES, TABLE, None, "cluster=region"), "Term") == [
        "Intercept",
        "Price",
        "Ads",
    ]


def test_residuals_and_influence():
    expected = smf.ols(MODELS[None], FRAME).fit()
    measures, table = expected.get_influence(), f.REGRESID(SALES, TABLE)
    theirs = {
        "Fitted": expected.fittedvalues,
        "Residual": expected.resid,
        "Error %": 100 * expected.resid / FRAME.Sales,
        "Efficiency": FRAME.Sales / expected.fittedvalues,
        "Standardized": measures.resid_studentized_internal,
        "Studentized": measures.resid_studentized_external,
        "Leverage": measures.hat_matrix_diag,
        "Cook's D": measures.cooks_distance[0],
    }
    assert table[0] == list(theirs)
    for label, values in theirs.items():
        assert column(table, label) == close(values)
    press = 1 - measures.ess_press / expected.centered_tss
    assert f.REGSTATS(SALES, TABLE, None, "show=Predicted R Square") == close(press)


def test_residuals_line_up_with_the_sheet():
    y = ["Weight", "kg", 2.0, 4.0, None, 4.0, 5.0, 7.0, 22.0, None]
    x = ["Age", "years", 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 21.0, None]
    fitted = [row[0] for row in f.REGRESID(y, x, None, "notes=no")]
    assert [cell != "" for cell in fitted] == [
        True,
        False,
        True,
        True,
        False,
        True,
        True,
        True,
        False,
    ]
    assert fitted[2] == close(np.polyval(np.polyfit([1, 2, 4, 5, 6], [2, 4, 4, 5, 7], 1), 1))


def test_anova_tests_each_term_as_type_two():
    expected = anova_lm(smf.ols("Sales ~ Price*Region + Ads", FRAME).fit(), typ=2)
    table = rows_by_label(f.REGANOVA(SALES, TABLE, "Price + Region + Ads + Price*Region"))
    for term in ("Price", "Region", "Ads", "Price:Region"):
        row = table[term.replace(":", "*")]
        assert [row["SS"], row["df"], row["F"], row["Significance F"]] == close(expected.loc[term])


def test_lack_of_fit_compares_with_the_means_at_each_x():
    frame = FRAME.assign(Dose=np.arange(60) % 5)
    expected = anova_lm(*(smf.ols(f"Sales ~ {x}", frame).fit() for x in ("Dose", "C(Dose)"))).iloc[
        1
    ]
    table = rows_by_label(f.REGANOVA(SALES, ranges(frame, "Dose")))
    row = table["Lack of fit"]
    assert [row["df"], row["SS"], row["F"]] == close(
        [expected.df_diff, expected.ss_diff, expected.F]
    )
    assert table["Pure error"]["SS"] == close(expected.ssr)


def test_nested_models_use_the_same_rows():
    frame = FRAME.assign(Ads=FRAME.Ads.where(np.arange(60) % 7 > 0))
    fits = [smf.ols(formula, frame.dropna()).fit() for formula in (MODELS[None], "Sales ~ Price")]
    test = figures(f.FTEST(SALES, ranges(frame, "Price", "Ads", "Region"), None, "against=Price"))
    assert [test["F"], test["P-value"], test["df regression"]] == close(
        list(fits[0].compare_f_test(fits[1]))
    )


@pytest.mark.parametrize("other", ["LN(Price)", "quadratic", "linear"])
def test_models_that_are_not_nested_are_refused(other):
    assert "not a smaller case" in failure(f.FTEST(SALES, TABLE, None, f"against={other}"))


def test_lags_reach_the_rows_above():
    frame = FRAME.assign(A=FRAME.Ads.shift(2), S=FRAME.Sales.shift(1))
    expected, model = smf.ols("Sales ~ np.log(A) + S", frame).fit(), "LAG(LN(Ads), 2) + LAG(y)"
    assert_same_terms(f.REGFIT(SALES, TABLE, model, "missing=error"), expected)
    ahead = f.REGFORECAST(SALES, TABLE, ranges(FRAME.tail(3), "Sales", "Ads"), model)
    assert ahead == [[CellError.NA], [CellError.NA], [close(expected.fittedvalues.iloc[-1])]]


def test_comparison_ranks_by_aicc_and_says_why_a_model_fails():
    table = f.REGCOMPARE(URAL_Y, [0.0, *URAL_X[1:]])
    aicc, rows = column(table, "AICc"), rows_by_label(table)
    assert aicc[:3] == sorted(aicc[:3])
    assert aicc[3:] == [CellError.NA] * 3
    assert "row 1" in rows["power"]["Equation"]
    sse, k = np.polyfit([0.0, *URAL_X[1:]], URAL_Y, 1, full=True)[1][0], 3
    assert rows["linear"]["AICc"] == close(7 * np.log(2 * np.pi * sse / 7) + 7 + 2 * k + 24 / 3)


def test_comparison_puts_a_perfect_fit_first():
    x = np.arange(1.0, 9.0)
    assert f.REGCOMPARE((3 * x**1.5).tolist(), x.tolist())[1][0] == "power"


def test_summary_without_headers_or_constant():
    table = f.REGSUMMARY(Y, X, None, "intercept=no; probability")
    assert table[16] == ["Intercept", 0.0, *[CellError.NA] * 7]
    assert table[17][:2] == ["X Variable 1", close(1.2)]
    assert [row[1] for row in table[11:14]] == [1, 4, 5]
    assert [row[:2] for row in table[21:25]] == [
        ["PROBABILITY OUTPUT", ""],
        ["", ""],
        ["Percentile", "Y"],
        [10, 2],
    ]
    assert f.REGSUMMARY(Y, X, None, "show=R Square") == close(0.6)


@pytest.mark.parametrize("method", ["ridge", "lasso", "loess"])
def test_a_method_without_tests_says_so_of_nested_models(method):
    table = f.REGFTEST(SALES, TABLE, "Price + Ads", f"method={method}; against=Price")
    assert f"method={method} has no test" in failure(table)


def test_comparison_without_aicc_says_how_it_ranks():
    assert "ranked by R Square of y" in notes(f.REGCOMPARE(URAL_Y, URAL_X, None, "method=lad"))


@pytest.mark.parametrize(("header", "label"), [("A", "A"), ("a", "[[a]]]")])
def test_a_column_named_like_the_constant(header, label):
    slope = f.REGFIT(["y", *Y], [header, *X], "exponential", f"show={label}, Coefficient")
    assert slope == close(np.polyfit(X, np.log(Y), 1)[0])


def test_x_in_weights_is_the_one_predictor():
    assert f.REGFIT(SALES, TABLE, "Ads", None, "1/x") == f.REGFIT(
        SALES, TABLE, "Ads", None, "1/Ads"
    )


def test_comparison_survives_a_model_that_cannot_be_read():
    rows = rows_by_label(f.REGCOMPARE(SALES, TABLE, "4pl, Price, powr"))
    assert list(rows) == ["Price", "4pl", "powr"]
    assert '"power"' in rows["powr"]["Equation"]


def test_nested_models_on_different_scales():
    assert "LN(y) ~" in failure(f.FTEST(SALES, TABLE, "LN(y) ~ Price + Ads", "against=Price"))
