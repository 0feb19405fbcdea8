"""The columns for each observation."""

import numpy as np

from xlregress.core.fitting.likelihood import Likelihood
from xlregress.core.numerics.arrays import Array
from xlregress.vocabulary.fields import Field


def influence_columns(likelihood: Likelihood) -> dict[Field, Array]:
    """As R's residuals, rstandard, rstudent, hatvalues and cooks.distance."""
    hat, deviances = likelihood.leverage, likelihood.deviance_residuals
    free = np.where(hat < 1, 1 - hat, np.nan)
    moved = likelihood.pearson_residuals**2 * hat / free
    return {
        Field.DEVIANCE_RESIDUAL: deviances,
        Field.STANDARDIZED: deviances / np.sqrt(free),
        Field.STUDENTIZED: np.copysign(np.sqrt(deviances**2 + moved), deviances),
        Field.LEVERAGE: hat,
        Field.COOKS_DISTANCE: moved / (free * likelihood.columns.shape[1]),
    }
