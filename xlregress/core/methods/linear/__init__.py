"""Methods other than least squares for models that are linear in their coefficients."""

from xlregress.core.estimate import Method
from xlregress.core.methods.linear.ar1 import prais_winsten
from xlregress.core.methods.linear.bayes import bayes
from xlregress.core.methods.linear.deming import deming
from xlregress.core.methods.linear.instruments import two_stage
from xlregress.core.methods.linear.lasso import lasso
from xlregress.core.methods.linear.percentage import percentage
from xlregress.core.methods.linear.quantile import quantile
from xlregress.core.methods.linear.ridge import ridge
from xlregress.core.methods.linear.robust import bisquare, huber
from xlregress.core.methods.linear.theil_sen import theil_sen
from xlregress.core.methods.ols import OLS

METHODS: dict[str, Method] = {
    "percentage": Method(percentage, OLS.options - {"weights"}),
    "lad": Method(quantile, frozenset({"weights"})),
    "quantile": Method(quantile, frozenset({"weights", "tau"})),
    "huber": Method(huber, frozenset({"weights"})),
    "bisquare": Method(bisquare, frozenset({"weights"})),
    "theil-sen": Method(theil_sen, frozenset()),
    "deming": Method(deming, frozenset({"ratio"})),
    "ar1": Method(prais_winsten, frozenset()),
    "ridge": Method(ridge, frozenset({"weights", "lambda_"})),
    "lasso": Method(lasso, frozenset({"weights", "lambda_"})),
    "bayes": Method(bayes, frozenset({"weights", "prior_mean", "prior_sd"})),
    "iv": Method(two_stage, OLS.options | {"endogenous", "instruments"}),
}
