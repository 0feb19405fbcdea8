"""Where periods lie on a chart, and how dates are marked on its axis and in a table."""

import math
from datetime import datetime, timedelta
from typing import Any

from xlregress.core.numerics.arrays import Indices
from xlregress.sheet.cells.text_dates import EPOCH, serial
from xlregress.sheet.time.timeline import Timeline
from xlregress.workbooks.book import styles

_YEAR, _MONTH = 365.25, "mmm yyyy"


def places(timeline: Timeline, positions: Indices) -> list[float]:
    spacing = timeline.spacing
    if spacing.unit == "month" and not spacing.are_dates:  # 202412 and 202501 are adjacent
        return ((spacing.ticks[0] + timeline.step * positions) / 12).tolist()
    return timeline.values(positions).tolist()


def period_format(timeline: Timeline) -> str:
    if not timeline.spacing.are_dates:
        return "General"
    return {"month": _MONTH, "second": styles.DATE_AND_TIME}.get(timeline.spacing.unit, styles.DATE)


def time_axis(timeline: Timeline, low: float, high: float, marks: int) -> dict[str, Any]:
    """A scatter chart's marks are evenly spaced, so each is put just inside its year or month."""
    length = high - low
    if not timeline.spacing.are_dates or low < 1:
        step = math.ceil(length / marks) if length > 1 else length or 1
        return {"min": math.floor(low), "max": high + length / 50, "major_unit": step}
    first = EPOCH + timedelta(low)
    if length > 3 * _YEAR:
        start, code = serial(datetime(first.year, 1, 1)), "yyyy"
        step = math.ceil(length / _YEAR / marks) * _YEAR + 0.8
    elif length > 150:
        start, code = serial(datetime(first.year, first.month, 1)), _MONTH
        step = math.ceil(length / 30.44 / marks * 1.4) * 30.44 + 1.2
    elif length > 3:
        start, code, step = math.floor(low), "d mmm", math.ceil(length / marks * 1.4)
    else:
        start, code, step = low, "d mmm hh:mm", (length or 1) / marks * 2
    return {"min": start, "max": high + length / 50, "major_unit": step, "num_format": code}
