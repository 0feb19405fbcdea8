"""The Theil-Sen line: the median of the slopes between all pairs of points."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from xlregress.core.fitting.estimate import Estimate
from xlregress.core.fitting.problem import Problem
from xlregress.core.methods.linear.centred import Plane, single_column
from xlregress.core.methods.linear.step import median
from xlregress.core.methods.resistant.slopes import Slopes
from xlregress.core.numerics.arrays import Array
from xlregress.core.numerics.distributions import normal_quantile
from xlregress.core.numerics.ranks import tied
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.messages import Function, Message

MOST_ROWS = 2_000_000
_NOTE = Message(
    "Theil-Sen has only Sen's limits for the slope, given enough rows: standard errors, tests, "
    "R Square and AIC are {undefined}. For a test, use {test} with correlation=kendall.",
    test=Function.CORRTEST,
)


def theil_sen(problem: Problem) -> Estimate:
    y = problem.response.values
    if not problem.settings.intercept:
        raise RegressionError(
            "method=theil-sen needs an intercept. Remove intercept=no, or use method=lad."
        )
    if len(y) > MOST_ROWS:
        raise RegressionError(
            f"method=theil-sen takes at most {MOST_ROWS:,} rows, not {len(y):,}. Use method=lad."
        )
    design = single_column(problem, "use method=lad")
    x = design.matrix[:, 0]
    slopes = Slopes(x, y)
    pairs, centre = slopes.count, median(x)
    slope = slopes.ranked((pairs - 1) // 2) / 2 + slopes.ranked(pairs // 2) / 2
    plane = Plane(design, np.array([centre]), median(y - slope * (x - centre)), np.array([slope]))

    @lru_cache(maxsize=4)
    def slope_limits(level: float) -> tuple[float, float]:
        variance = (
            len(x) * (len(x) - 1) * (2 * len(x) + 5) / 18 - _lost_to_ties(x) - _lost_to_ties(y)
        )
        reach = float(normal_quantile(0.5 + level / 2) * np.sqrt(variance))
        if not reach < pairs - 1:
            return math.nan, math.nan
        lower, upper = round((pairs - reach) / 2) - 1, round((pairs + reach) / 2)
        return slopes.ranked(lower), slopes.ranked(min(upper, pairs - 1))

    return replace(
        plane.estimate(problem, 1, (_NOTE,)),
        limits=lambda level: np.array([(math.nan, math.nan), slope_limits(level)]),
    )


def _lost_to_ties(values: Array) -> float:
    """What ties take from the variance of Kendall's score: t(t − 1)(2t + 5)/18 for each group."""
    pairs, triples = tied(np.unique(values, return_counts=True)[1])
    return (3 * pairs + 2 * triples) / 3
