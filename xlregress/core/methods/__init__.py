"""The methods of estimation. Each turns a Problem into an Estimate."""

from xlregress.core.errors import RegressionError
from xlregress.core.estimate import Estimate, Method
from xlregress.core.methods import linear, local, nonlinear
from xlregress.core.methods.ols import OLS
from xlregress.core.problem import Problem
from xlregress.core.settings import DEFAULTS, Settings

METHODS: dict[str, Method] = {"ols": OLS, **nonlinear.METHODS, **linear.METHODS, **local.METHODS}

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
