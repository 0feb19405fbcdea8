"""Regression and correlation analysis for spreadsheets."""

from xlregress.api.regression import Regression, fit
from xlregress.version import __version__
from xlregress.vocabulary.errors import RegressionError

__all__ = ["Regression", "RegressionError", "__version__", "fit"]
