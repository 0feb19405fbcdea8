"""Limits for one new observation, whatever y's distribution."""

import numpy as np
from scipy import special

from xlregress.core.inference.prediction import Prediction
from xlregress.core.numerics.arrays import Array

_NEARLY_POISSON = 1e9  # a theta


def new_limits(prediction: Prediction, level: float) -> tuple[Array, Array]:
    """For a new count. A yes or no has none but its probability's."""
    likelihood = prediction.fit.estimate.likelihood
    if likelihood is None:
        return prediction.limits(level)
    if likelihood.distribution.is_binary:
        return prediction.limits(level, of_mean=True)
    # The doubt about the mean is taken as further overdispersion.
    doubt, own = prediction.mean_errors**2, 1 / likelihood.distribution.theta
    theta = np.minimum(1 / (own + doubt + own * doubt), _NEARLY_POISSON)
    chance, tail = theta / (theta + prediction.values), (1 - level) / 2
    lower, upper = (
        np.ceil(special.nbdtrik(p, theta, chance) - 1e-9) + 0.0 for p in (tail, 1 - tail)
    )
    return lower, upper
