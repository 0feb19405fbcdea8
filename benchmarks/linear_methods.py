"""The linear methods beside the fastest Python peer of each, from cells to coefficients.

Both sides start from the cells that a host delivers, and give standard errors where the method has
them.
"""

import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import BayesianRidge, Lasso, LassoCV, Ridge, RidgeCV
from sklearn.preprocessing import scale
from statsmodels.sandbox.regression.gmm import IV2SLS

from benchmarks.data import messy
from benchmarks.peers import arrays
from benchmarks.timing import Case, cells
from xlregress.core.methods.penalised.ridge import PENALTIES
from xlregress.functions import REGFIT

SMALL, LARGE, WIDE = (30, 3), (100_000, 10), (5_000, 100)


def _data(rows, columns):
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, columns)) + 0.6 * random.normal(size=(rows, 1))
    slopes = np.where(np.arange(columns) < 10, 1.0, 0.0)
    return 100 + x @ slopes + random.standard_t(4, rows), x


def _table(result):
    return result.params, result.bse, result.pvalues, result.conf_int()


def _ones(x):
    return np.column_stack([np.ones(len(x)), x])


def _percentage(y, x):
    return _table(sm.WLS(y, _ones(x), 1 / y**2).fit())


def _quantile(tau, y, x):
    return _table(sm.QuantReg(y, _ones(x)).fit(tau))


def _robust(norm, y, x):
    return _table(sm.RLM(y, _ones(x), norm).fit())


def _theil_sen(y, x):
    return stats.theilslopes(y, x[:, 0], method="joint")


def _orthogonal(y, x):
    from scipy import odr

    return odr.ODR(odr.Data(x[:, 0], y), odr.unilinear).run().sd_beta


def _ar1(y, x):
    return _table(sm.GLSAR(y, _ones(x), 1).iterative_fit(50))


def _iv(y, x):
    return _table(IV2SLS(y, _ones(x[:, :-1]), _ones(x[:, 1:])).fit())


def _learn(make, y, x):
    return make(len(y)).fit(scale(x), y).coef_


# Options, the peer's name, the peer, and the sizes.
JOBS = [
    ("method=percentage", "statsmodels WLS", _percentage, SMALL, LARGE),
    ("method=lad", "statsmodels QuantReg", partial(_quantile, 0.5), SMALL, LARGE),
    ("method=quantile; tau=0.9", "statsmodels QuantReg", partial(_quantile, 0.9), SMALL, LARGE),
    ("method=huber", "statsmodels RLM", partial(_robust, sm.robust.norms.HuberT()), SMALL, LARGE),
    (
        "method=bisquare",
        "statsmodels RLM",
        partial(_robust, sm.robust.norms.TukeyBiweight()),
        SMALL,
        LARGE,
    ),
    ("method=theil-sen", "scipy theilslopes", _theil_sen, (30, 1), (3_000, 1)),
    ("method=deming", "scipy ODR", _orthogonal, (30, 1), (100_000, 1)),
    ("method=ar1", "statsmodels GLSAR", _ar1, SMALL, LARGE),
    ("method=iv; endogenous=x1; instruments=x{last}", "statsmodels IV2SLS", _iv, SMALL, LARGE),
    (
        "method=bayes; prior_sd=1",
        "scikit-learn BayesianRidge",
        partial(_learn, lambda _: BayesianRidge()),
        SMALL,
        LARGE,
    ),
    (
        "method=ridge; lambda=0.1",
        "scikit-learn Ridge",
        partial(_learn, lambda rows: Ridge(0.1 * rows)),
        SMALL,
        WIDE,
    ),
    (
        "method=ridge",
        "scikit-learn RidgeCV",
        partial(_learn, lambda rows: RidgeCV(PENALTIES * rows)),
        SMALL,
        WIDE,
    ),
    (
        "method=lasso; lambda=0.1",
        "scikit-learn Lasso",
        partial(_learn, lambda _: Lasso(0.1)),
        SMALL,
        WIDE,
    ),
    (
        "method=lasso",
        "scikit-learn LassoCV",
        partial(_learn, lambda _: LassoCV(cv=10)),
        SMALL,
        WIDE,
    ),
]


def _ours(y, x, options):
    table = REGFIT(y, x, None, options)
    assert table[0][0] == "Term", table


def _theirs(peer, y, x):
    with warnings.catch_warnings(action="ignore"):
        return peer(*arrays(y, x))


def cases():
    for template, peer_name, peer, small, large in JOBS:
        for kind, (rows, columns) in (("", small), ("", large), ("messy ", large)):
            y, x = _data(rows, columns)
            has_category = columns > 1 and peer is not _iv
            y, x = messy(y, x, rows, has_category) if kind else (cells(y), cells(x))
            options = template.format(last=columns)
            name = f"`{options.partition('; endogenous')[0]}`, {kind}{rows:,}×{columns}"
            yield Case(name, partial(_ours, y, x, options), peer_name, partial(_theirs, peer, y, x))
