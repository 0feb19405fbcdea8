"""Regression and correlation analysis for spreadsheets."""

from xlregress.api.regression import Regression, fit
from xlregress.core.errors import RegressionError
from xlregress.version import __version__

__all__ = ["Regression", "RegressionError", "__version__", "fit"]
