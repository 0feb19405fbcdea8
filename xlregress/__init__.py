"""Regression and correlation analysis for spreadsheets."""

from xlregress.core.errors import RegressionError
from xlregress.version import __version__

__all__ = ["RegressionError", "__version__"]
