"""The job of each worksheet function as a practised Python user would do it, cells to lists."""

from itertools import combinations

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from statsmodels.regression.rolling import RollingOLS
from statsmodels.stats import diagnostic
from statsmodels.stats.power import FTestPowerF2
from statsmodels.stats.stattools import durbin_watson


def frame(cells):
    if isinstance(cells[0][0], str):
        return pd.DataFrame(cells[1:], columns=cells[0])
    return pd.DataFrame(np.array(cells, float))


def arrays(y, x):
    """Bare numbers go straight into numpy; anything else needs pandas."""
    if not isinstance(y[0][0], str):
        return np.array(y, float)[:, 0], np.array(x, float)
    table = pd.concat([frame(y), frame(x)], axis=1).dropna()
    values = pd.get_dummies(table, drop_first=True).to_numpy(float)
    return values[:, 0], values[:, 1:]


def ols(y, x):
    return sm.OLS(y, np.column_stack([np.ones(len(y)), x])).fit()


def fitted(y, x):
    return ols(*arrays(y, x))


def terms(r):
    return np.column_stack([r.params, r.bse, r.tvalues, r.pvalues, r.conf_int()]).tolist()


def coefficients(y, x):
    return terms(fitted(y, x))


def statistics(y, x):
    r = fitted(y, x)
    error = np.abs(r.resid / r.model.endog).mean()
    press = r.get_influence().ess_press
    return r.rsquared_adj, r.f_pvalue, r.aic, r.bic, error, press, durbin_watson(r.resid)


def sigma(y, x):
    return fitted(y, x).resid.std(ddof=1)


def forecast(y, x, points):
    r = fitted(y, x)
    at = r.get_prediction(r.model.exog[:points])
    return np.column_stack(
        [at.predicted_mean, at.se_obs, at.conf_int(True), at.conf_int()]
    ).tolist()


def f_test(y, x):
    r = fitted(y, x)
    return r.fvalue, r.f_pvalue, stats.f.isf(0.05, r.df_model, r.df_resid)


def anova(y, x):
    r = fitted(y, x)
    tests = [r.f_test(row) for row in np.eye(len(r.params))[1:]]
    return r.ess, r.ssr, r.f_pvalue, [(test.fvalue, test.pvalue) for test in tests]


def influence(r):
    """The external residuals by formula: statsmodels' own refits once for every row."""
    measures = r.get_influence()
    inner = measures.resid_studentized_internal
    outer = inner * np.sqrt((r.df_resid - 1) / (r.df_resid - inner**2))
    return inner, outer, measures.hat_matrix_diag, measures.cooks_distance[0]


def residuals(y, x):
    r = fitted(y, x)
    shares = (100 * r.resid / r.model.endog, r.model.endog / r.fittedvalues)
    return np.column_stack([r.fittedvalues, r.resid, *shares, *influence(r)]).tolist()


def summary(y, x):
    r = fitted(y, x)
    return terms(r), r.conf_int(0.01), r.rsquared_adj, r.ess, r.ssr, r.f_pvalue


def equation(y, x):
    return " + ".join(f"{b:.7g}*x{j}" for j, b in enumerate(fitted(y, x).params))


def comparison(y, x):
    y, x = arrays(y, x)
    bent = x > 1  # dummies stay as they are
    logs, inverses = np.log(x, where=bent, out=x.copy()), np.divide(1, x, where=bent, out=x.copy())
    designs = [x, np.hstack([x, (x * x)[:, bent[0]]]), logs, inverses, x, logs]
    fits = [ols(np.log(y) if j > 3 else y, design) for j, design in enumerate(designs)]
    return [
        (
            r.rsquared,
            np.abs(r.resid / y).mean(),
            r.f_pvalue,
            stats.f.isf(0.05, 1, r.df_resid),
            r.aic,
        )
        for r in fits
    ]


def inflation(r):
    return r.normalized_cov_params.diagonal()[1:] * r.model.exog[:, 1:].var(axis=0) * r.nobs


def effects(y, x):
    r = fitted(y, x)
    y, x, b, t = r.model.endog, r.model.exog, r.params, r.tvalues
    return (
        b * x.mean(0) / y.mean(),
        b * x.std(0) / y.std(),
        t / np.sqrt(t * t + r.df_resid),
        inflation(r),
    )


def checks(y, x):
    r = fitted(y, x)
    return (
        diagnostic.linear_reset(r, 3, use_f=True),
        diagnostic.het_breuschpagan(r.resid, r.model.exog),
        ols(r.resid, np.c_[r.model.exog[:, 1:], np.r_[0, r.resid[:-1]]]).rsquared,
        stats.shapiro(r.resid[:5000]),
        inflation(r),
        influence(r),
    )


def best_subsets(y, x):
    """statsmodels has none, so this solves each subset's normal equations in numpy."""
    y, x = arrays(y, x)
    gram, width = np.cov(np.column_stack([x, y]).T), x.shape[1]

    def explained(subset):
        cross = gram[subset, -1]
        return cross @ np.linalg.solve(gram[np.ix_(subset, subset)], cross)

    best = [max(combinations(range(width), size), key=explained) for size in range(1, width + 1)]
    return [(r.rsquared_adj, r.aic, r.bic) for r in (ols(y, x[:, subset]) for subset in best)]


def inverse(y, x, readings):
    """Fieller's limits, which hold for a straight line only."""
    r = fitted(y, x)
    (a, b), cov, t2 = r.params, r.cov_params(), stats.t.isf(0.025, r.df_resid) ** 2
    gap = np.array(readings)[:, 0] - a
    first, half = b * b - t2 * cov[1, 1], b * gap + t2 * cov[0, 1]
    root = np.sqrt(half * half - first * (gap * gap - t2 * (cov[0, 0] + r.scale)))
    return np.column_stack([gap / b, (half - root) / first, (half + root) / first]).tolist()


def bands(expected, sd):
    return (expected[:, None] + sd * np.array([0, -1, 1, -2, 2, -3, 3])).tolist()


def scale(y, x, points):
    r = fitted(y, x)
    return bands(r.predict(r.model.exog[:points]), r.resid.std(ddof=1))


def norms(heights):
    return bands(19 + 0.9 * 0.8 / 4.4 * (np.array(heights)[:, 0] - 109), 0.8 * np.sqrt(1 - 0.81))


def correlations(data, kind="pearson"):
    if isinstance(data[0][0], str) or kind != "pearson":
        return frame(data).corr(kind, numeric_only=True).to_numpy().tolist()
    return np.corrcoef(np.array(data, float).T).tolist()


def correlation_tests(data):
    columns = frame(data).select_dtypes("number").to_numpy().T
    known = ~np.isnan(columns)
    pairs = combinations(range(len(columns)), 2)
    tests = (stats.pearsonr(*columns[[i, j]][:, known[i] & known[j]]) for i, j in pairs)
    return [(*test, *test.confidence_interval()) for test in tests]


def covariances(data):
    if isinstance(data[0][0], str):
        return frame(data).cov(numeric_only=True).to_numpy().tolist()
    return np.cov(np.array(data, float).T, ddof=0).tolist()


def descriptions(data):
    table = frame(data).select_dtypes("number")
    names = ("mean", "sem", "median", "std", "kurt", "skew", "min", "max", "sum", "count")
    modes = stats.mode(table.to_numpy(), nan_policy="omit").mode
    return [getattr(table, name)().tolist() for name in names], modes


def variance_test(a, b):
    a, b = np.array(a, float), np.array(b, float)
    f, df = a.var(ddof=1) / b.var(ddof=1), (len(a) - 1, len(b) - 1)
    return a.mean(), b.mean(), stats.f.sf(f, *df), stats.f.isf(0.05, *df)


def by_group(y, x, groups):
    y, x = arrays(y, x)
    parts = pd.Series(y).groupby([row[0] for row in groups[: len(y)]]).indices.values()
    return [(*r.params, *r.bse, r.rsquared) for r in (ols(y[part], x[part]) for part in parts)]


def rolling(y, x, window):
    y, x = arrays(y, x)
    r = RollingOLS(y, sm.add_constant(x), window).fit()
    return np.column_stack([r.params, r.bse, r.nobs, r.rsquared]).tolist()


def sample_size(predictors):
    return FTestPowerF2().solve_power(0.13 / 0.87, predictors, None, 0.05, 0.8)


def priorities(table):
    values, vectors = np.linalg.eig(np.array(table))
    principal = np.abs(vectors[:, values.real.argmax()])
    return (principal / principal.sum()).tolist()
