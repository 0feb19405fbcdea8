"""Nonlinear least squares."""

from xlregress.core.fitting.method import LEAST_SQUARES, Method
from xlregress.core.methods.nonlinear.equations import fit_equation
from xlregress.core.methods.nonlinear.exponentials import fit_on_y, response_on_y
from xlregress.core.methods.ols import OLS

_OPTIONS = OLS.options | {"start"}
EQUATION = Method(fit_equation, _OPTIONS, LEAST_SQUARES)
ON_Y = Method(fit_on_y, _OPTIONS, LEAST_SQUARES, response_on_y, fits_equations=True)
