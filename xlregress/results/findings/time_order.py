"""Whether the rows follow one another in time. Rows that are merely sorted do not."""

import re
from typing import NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, Indices
from xlregress.sheet.cells.conversion import cell_at
from xlregress.sheet.cells.grids import is_word
from xlregress.sheet.cells.kinds import FIRST_DAY, LAST_DAY, is_date
from xlregress.sheet.data.analysis import Analysis
from xlregress.sheet.data.sequence import as_times
from xlregress.vocabulary.errors import RegressionError

# The whole name, bar a unit: "Reaction time" and "Years of service" are measurements.
_TIME_NAME = re.compile(
    r"((fiscal|financial|calendar|time|year)[ _-]?)?"
    r"(t|time|timestamp|trend|period|year|yr|fy|quarter|qtr|month|week|wk|day|hour|minute"
    r"|год|квартал|месяц|неделя|день|дата|период|время|jahr|monat|datum|année|mois|año|mes|fecha)"
    r"([ _-]?(no\.?|number|index|ending|#))?( ?[(\[,].*)?|(.*[ _])?date(time)?"
)
_PERIOD_LABEL = re.compile(
    r"(fy ?)?(\d{2,4}[ /-]?)?"
    r"([qh][1-4]|(w|wk|week|m|month|day|period) ?\d+|fy ?\d+|jan(uary)?|feb(ruary)?|mar(ch)?"
    r"|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)"
    r"([ /'-]*\d{2,4})?|(19|20)\d\d[/-]\d\d"
)
_NO_NAME = re.compile(r"x\d*")
_YEARS, _DATES = (1800, 2200), (FIRST_DAY, LAST_DAY)
_YEAR_STEPS = ((1, 1), (5, 5), (10, 10))
_DATE_STEPS = ((1, 4), (7, 7), (14, 14), (28, 31), (89, 92), (365, 366))


class Timing(NamedTuple):
    order: Indices | None = None  # the rows from first to last; None if they stand so already
    column: str = ""  # the one that gives the order
    has_gaps: bool = False


def timing(analysis: Analysis) -> Timing | None:
    """None if nothing says that the rows have an order in time."""
    fit, x = analysis.fit, analysis.dataset.x
    if analysis.options.time is not None:
        name = x.find(analysis.options.time, "time")
        times = _times(analysis, name)
        order = None if is_sorted(times) else np.argsort(times, kind="stable")
        return Timing(order, name, bool(np.isnan(times).any()))
    if analysis.prepared.time is not None and fit.sample.periods is not None:
        return Timing(np.argsort(fit.sample.periods), analysis.prepared.time)
    is_series = (
        x.role == "count"
        or fit.settings.se == "newey-west"
        or fit.settings.method == "ar1"
        or fit.model.diff_y
        or any(variable.lag for variable in fit.model.inputs)
        or any(_tells_time(analysis, name) for name in x.names)
    )
    return Timing() if is_series else None


def is_sorted(values: Array) -> bool:
    """Either way."""
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _times(analysis: Analysis, name: str) -> Array:
    """For the fitted rows."""
    values = analysis.dataset.x.values(name)
    return as_times(values._replace(numbers=values.numbers[analysis.fit.sample.positions]))


def _tells_time(analysis: Analysis, name: str) -> bool:
    column, key = analysis.dataset.x.cells[name], name.strip().casefold()
    is_declared = bool(_TIME_NAME.fullmatch(key))
    if not is_declared and not isinstance(column, np.ndarray):
        first = cell_at(column, int(analysis.fit.sample.positions[0]))
        is_declared = is_date(first) or bool(_PERIOD_LABEL.fullmatch(str(first).strip().casefold()))
        if is_word(first) and not is_declared:
            return False
    try:
        times = _times(analysis, name)
    except RegressionError:  # a column that the model does not use may hold anything
        return False
    times = times[~np.isnan(times)]
    if len(times) < 3:
        return False
    steps = np.diff(times)
    is_monotone = is_sorted(times)
    if is_declared:
        # Many rows to each time make a cross-section. Months that start again each year do not.
        repeats = steps[0] > 0 and ((steps == steps[0]) | (times[1:] == times.min())).all()
        return bool(is_monotone or repeats) and 2 * int(np.count_nonzero(steps)) >= len(steps)
    return is_monotone and _looks_like_time(times, np.abs(steps), bool(_NO_NAME.fullmatch(key)))


def _looks_like_time(times: Array, steps: Array, is_unnamed: bool) -> bool:
    """By the calendar's steps, since sorted salaries can be the same size as dates."""
    if (times % 1).any() or not steps.all():
        return False
    for (least, most), kinds in ((_YEARS, _YEAR_STEPS), (_DATES, _DATE_STEPS)):
        if least <= times.min() and times.max() <= most:
            return any(((low <= steps) & (steps <= high)).mean() >= 0.8 for low, high in kinds)
    # Under a name such as ID or Rank, 1, 2, 3... are not periods.
    return is_unnamed and times.min() in (0, 1) and bool((steps == 1).mean() >= 0.8)
