"""The methods of estimation. Each turns a Problem into an Estimate."""

from xlregress.core.fitting.estimate import Estimate, Method
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods import local, nonlinear
from xlregress.core.methods.linear.ar1 import prais_winsten
from xlregress.core.methods.linear.deming import deming
from xlregress.core.methods.linear.instruments import two_stage
from xlregress.core.methods.linear.percentage import percentage
from xlregress.core.methods.ols import OLS
from xlregress.core.methods.penalised.bayes import bayes
from xlregress.core.methods.penalised.lasso import lasso
from xlregress.core.methods.penalised.ridge import ridge
from xlregress.core.methods.resistant.quantile import quantile
from xlregress.core.methods.resistant.robust import bisquare, huber
from xlregress.core.methods.resistant.theil_sen import theil_sen
from xlregress.core.model.settings import DEFAULTS, Settings
from xlregress.vocabulary.errors import RegressionError

LINEAR: dict[str, Method] = {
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
METHODS: dict[str, Method] = {"ols": OLS, **nonlinear.METHODS, **LINEAR, **local.METHODS}

_ALWAYS_HONOURED = ("intercept", "baseline", "method")


def estimate(problem: Problem) -> Estimate:
    settings = problem.settings
    method = METHODS[settings.method]
    if problem.model.equation is not None:
        if settings.method not in nonlinear.FOR_EQUATIONS:
            raise RegressionError(
                f"method={settings.method} cannot fit an equation in parameters. Remove the "
                "option, or choose a model that is linear in its coefficients."
            )
        method = nonlinear.FOR_EQUATIONS[settings.method]
    if settings is not DEFAULTS:
        _refuse_unhonoured(problem, method)
    return method.estimate(problem)


def _refuse_unhonoured(problem: Problem, method: Method) -> None:
    chosen = zip(Settings._fields, problem.settings, DEFAULTS, strict=True)
    asked = [name for name, value, default in chosen if value != default]
    if problem.sample.weights is not None:
        asked.append("weights")
    for option in asked:
        if option not in method.options and option not in _ALWAYS_HONOURED:
            others = [name for name, other in METHODS.items() if option in other.options]
            cure = f", or choose method={' or '.join(others[:3])}" if others else ""
            is_equation = problem.model.equation is not None
            fitter = "An equation" if is_equation else f"method={problem.settings.method}"
            cure = "" if is_equation else cure
            raise RegressionError(f'{fitter} cannot use "{option.rstrip("_")}". Remove it{cure}.')
