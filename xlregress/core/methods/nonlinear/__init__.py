"""Nonlinear least squares."""

from xlregress.core.fitting.estimate import Method
from xlregress.core.methods.nonlinear.equations import fit_equation
from xlregress.core.methods.nonlinear.exponentials import fit_on_y
from xlregress.core.methods.ols import OLS

_OPTIONS = OLS.options | {"start"}
_EQUATION = Method(fit_equation, _OPTIONS)

METHODS: dict[str, Method] = {"nonlinear": Method(fit_on_y, _OPTIONS)}
FOR_EQUATIONS: dict[str, Method] = {"ols": _EQUATION, "nonlinear": _EQUATION}
