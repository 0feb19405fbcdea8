"""The series and its predictors, checked and laid out as a regression on trend and season."""

from dataclasses import dataclass

import numpy as np

from xlregress.core.numerics.arrays import (
    Array,
    Indices,
    Mask,
    power_of_two_scale,
    triangular_factor,
)
from xlregress.vocabulary.errors import NumericalError, RegressionError

FEWEST_VALUES = 3
MOST_ROWS = 100_000
MOST_PERIODS = 10_000
LONGEST_SEASON = 366
MOST_PREDICTORS = 30
MOST_HARMONICS = 42  # enough for any pattern in a cycle of up to 85 periods
COLLINEAR = 1e-5  # the least share of a predictor's spread that other columns may leave

# The design's columns are the constant, the trend, the predictors and then the season's waves.
TREND = 1
FIRST_PREDICTOR = 2


class PredictorError(NumericalError):
    """One predictor cannot be used. `problem` completes a sentence that starts with its name."""

    def __init__(self, column: int, problem: str) -> None:
        super().__init__(f"Predictor {column + 1} {problem}")
        self.column = column  # counted from 0
        self.problem = problem


@dataclass(frozen=True)
class History:
    """The rows from the first usable value to the last, and the design of the rows after them."""

    start: int  # how many unusable rows come first
    y: Array  # with a stand-in at each gap, which gets no weight
    observed: Mask
    design: Array
    future_design: Array  # the unusable rows at the end, and then the periods to forecast
    has_predictors: Mask  # for every row that was given
    predictor_units: Array  # each predictor was divided by this
    season: int  # 1 where the history is too short to show the season
    cycle: Array  # the waves at each position of the cycle, starting from the first usable row
    harmonics: Array  # how many times each wave repeats in a cycle

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.observed))

    @property
    def first_wave(self) -> int:
        return FIRST_PREDICTOR + len(self.predictor_units)


def prepare(y: Array, periods: int, season: int, x: Array | None, new_x: Array | None) -> History:
    y = checked_series(y, season)
    if not 1 <= periods <= MOST_PERIODS:
        raise RegressionError(f"The periods to forecast must number from 1 to {MOST_PERIODS:,}.")
    x = checked_predictors(x, len(y))
    new_x = _checked_future(new_x, periods, x.shape[1])

    has_predictors = complete_rows(x)
    usable = has_predictors & ~np.isnan(y)
    rows = np.flatnonzero(usable)
    needed = FEWEST_VALUES + x.shape[1]
    if len(rows) < needed:
        cure = "Add earlier periods, or use fewer predictors." if x.size else "Add earlier periods."
        raise RegressionError(
            f"A forecast needs at least {needed} periods with values, and these data have "
            f"{len(rows)}. {cure}"
        )
    start, stop = int(rows[0]), int(rows[-1]) + 1
    length = stop - start
    observed = usable[start:stop]

    # Two cycles show whether a pattern repeats, provided that gaps have not emptied them.
    if length < 2 * season or len(rows) < max(1.5 * season, season + needed):
        season = 1
    cycle, harmonics = _waves(season)
    predictors, units = _standardised(np.vstack([x, new_x]), rows)
    time = np.arange(len(y) + periods - start)
    design = np.column_stack(
        [np.ones(len(time)), time / length - 0.5, predictors[start:], cycle[time % season]]
    )
    if len(units):
        _check_collinearity(design[:length][observed], len(units))
    return History(
        start=start,
        y=np.where(observed, y[start:stop], y[start]),
        observed=observed,
        design=design[:length],
        future_design=design[length:],
        has_predictors=has_predictors,
        predictor_units=units,
        season=season,
        cycle=cycle,
        harmonics=harmonics,
    )


def checked_series(y: Array, season: int) -> Array:
    y = np.asarray(y, dtype=np.float64)
    if y.ndim != 1:
        raise RegressionError("The series must be a single column. Take one column at a time.")
    if len(y) > MOST_ROWS:
        raise RegressionError(
            f"The series has {len(y):,} periods, and the limit is {MOST_ROWS:,}. "
            "Use the latest ones, or add them up into longer periods."
        )
    if np.isinf(y).any():
        raise RegressionError("The series holds an infinite value. Correct it or leave it empty.")
    if not 1 <= season <= LONGEST_SEASON:
        raise RegressionError(
            f"The season must be from 1 to {LONGEST_SEASON} periods long. Use 1 for no season."
        )
    return y


def checked_predictors(x: Array | None, rows: int) -> Array:
    x = _as_columns(x, rows)
    if len(x) != rows:
        raise RegressionError(
            f"The series has {rows} periods and its predictors have {len(x)}. "
            "Give one row of predictors for each period."
        )
    if x.shape[1] > MOST_PREDICTORS:
        raise RegressionError(
            f"A forecast takes at most {MOST_PREDICTORS} predictors. Leave some of them out."
        )
    infinite = np.isinf(x).any(axis=0)
    if infinite.any():
        raise PredictorError(int(infinite.argmax()), "holds an infinite value. Correct it.")
    return x


def complete_rows(x: Array) -> Mask:
    return np.asarray(~np.isnan(x).any(axis=1))


def _checked_future(new_x: Array | None, periods: int, width: int) -> Array:
    new_x = _as_columns(new_x, periods)
    if new_x.shape[1] and not width:
        raise RegressionError("The predictors have future values only. Give their past ones too.")
    if new_x.shape != (periods, width):
        raise RegressionError(
            "The forecast needs the future values of its predictors. Give a row for each period "
            f"to forecast ({periods}) and a column for each predictor ({width})."
        )
    unknown = ~np.isfinite(new_x).all(axis=0)
    if unknown.any():
        raise PredictorError(
            int(unknown.argmax()), "lacks a future value. Give one for each period to forecast."
        )
    return new_x


def _as_columns(x: Array | None, rows: int) -> Array:
    if x is None:
        return np.empty((rows, 0))
    x = np.asarray(x, dtype=np.float64)
    return x[:, None] if x.ndim == 1 else x


def _waves(season: int) -> tuple[Array, Array]:
    """Cosines and sines over one cycle. They span what dummies do, but can favour smoothness."""
    cosines = np.arange(1.0, min(season // 2, MOST_HARMONICS) + 1)
    sines = cosines[2 * cosines < season]  # the sine of a two-period wave is zero throughout
    angle = 2 * np.pi * np.arange(season)[:, None] / season
    waves = np.hstack([np.cos(angle * cosines), np.sin(angle * sines)])
    return waves, np.concatenate([cosines, sines])


def _standardised(x: Array, rows: Indices) -> tuple[Array, Array]:
    """The predictors with mean 0 and variance 1 on the usable rows, and the divisor of each."""
    if not x.size:
        return x, np.empty(0)
    scale = power_of_two_scale(np.abs(x[rows]).max(axis=0))
    x = x * scale
    deviation = x[rows].std(axis=0)
    constant = deviation < 1e-14  # no more than rounding, now that the values are near 1
    if constant.any():
        raise PredictorError(
            int(constant.argmax()),
            "has the same value in every period, so its effect cannot be measured. Leave it out.",
        )
    centred = np.where(np.isnan(x), 0.0, x - x[rows].mean(axis=0))
    return centred / deviation, deviation / scale


def _check_collinearity(design: Array, predictors: int) -> None:
    """Refuse the first predictor that the trend, the season or earlier predictors reproduce."""
    first_wave = FIRST_PREDICTOR + predictors
    tolerance = COLLINEAR * np.sqrt(len(design))
    factor = triangular_factor(design)  # its columns have the same lengths and angles

    def reproduced(column: int, others: list[int]) -> bool:
        # Gaps can make the waves themselves collinear, which lstsq allows.
        coefficients = np.linalg.lstsq(factor[:, others], factor[:, column], rcond=1e-10)[0]
        left = factor[:, column] - factor[:, others] @ coefficients
        return bool(np.linalg.norm(left) < tolerance)

    line = list(range(FIRST_PREDICTOR))
    waves = list(range(first_wave, design.shape[1]))
    for column in range(FIRST_PREDICTOR, first_wave):
        earlier = list(range(column))
        if not reproduced(column, earlier + waves):
            continue
        if reproduced(column, line):
            cause = "changes by the same step in every period, as the trend does"
        elif reproduced(column, line + waves):
            cause = "follows the season exactly"
        else:
            cause = "follows exactly from the predictors before it, the trend and the season"
        raise PredictorError(
            column - FIRST_PREDICTOR,
            f"{cause}, so its own effect cannot be measured. Leave it out.",
        )
