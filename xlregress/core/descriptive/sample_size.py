"""How many observations a number of predictors calls for, and the reverse."""

import math
from bisect import bisect_left

from scipy import special

from xlregress.core.numerics.distributions import f_critical

MOST_OBSERVATIONS = 10**9


def rule_observations(predictors: int, per_variable: float) -> float:
    """n = t^predictors, rounded up."""
    if predictors * math.log10(per_variable) > 300:
        return math.nan
    return math.ceil(per_variable**predictors)


def rule_predictors(observations: int, per_variable: float) -> int:
    # The logarithm of an exact power can fall just short of the whole number.
    nearest = round(math.log(observations, per_variable))
    return nearest - (per_variable**nearest > observations)


def f_test_power(observations: int, predictors: int, r_squared: float, level: float) -> float:
    """Cohen's, with noncentrality n·R²/(1 − R²)."""
    df = observations - predictors - 1
    if df < 1:
        return 0.0
    critical, shift = f_critical(level, predictors, df), observations * r_squared / (1 - r_squared)
    missed = float(special.ncfdtr(predictors, df, shift, critical))
    return 1.0 if math.isnan(missed) else 1.0 - missed  # NaN only far out in the tail


def power_observations(predictors: int, r_squared: float, level: float, power: float) -> float:
    def enough(n: int) -> bool:
        return f_test_power(n, predictors, r_squared, level) >= power

    high = predictors + 2
    while not enough(high):
        if (high := 2 * high) > MOST_OBSERVATIONS:
            return math.nan
    return bisect_left(range(high), True, key=enough)


def power_predictors(observations: int, r_squared: float, level: float, power: float) -> int:
    def too_many(predictors: int) -> bool:
        return f_test_power(observations, predictors, r_squared, level) < power

    return bisect_left(range(1, observations), True, key=too_many)
