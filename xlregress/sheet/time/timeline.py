"""The argument `time`: the period of each row, and the names of the periods that follow."""

from datetime import date
from typing import NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, Indices, Mask
from xlregress.sheet.cells.columns import Columns
from xlregress.sheet.cells.conversion import cells_of
from xlregress.sheet.cells.kinds import is_date
from xlregress.sheet.cells.source import Source
from xlregress.sheet.time.period_texts import find_template, written
from xlregress.sheet.time.seasons import Cycle, calendar_cycle, step_noun
from xlregress.sheet.time.spacing import Spacing, commonest, find_spacing
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.messages import Message
from xlregress.vocabulary.phrases import count, quote

_LARGEST = 1e11  # so that ticks stay whole numbers
_DATES = (-300_000, 400_000)  # serial numbers, from the 11th century to the 30th
_WITHOUT_TIME = "leave time out to take the rows as consecutive"


class Timeline(NamedTuple):
    rows: Indices  # those that have a time, oldest first
    positions: Indices  # the period of each, counted from the first
    spacing: Spacing
    step: int = 1  # ticks in a period
    cycle: Cycle = Cycle()
    template: str | None = None  # for periods that are text

    @property
    def noun(self) -> str:
        return step_noun(self.spacing.unit, self.step)

    def values(self, positions: Indices) -> Array:
        return self.spacing.value(self.spacing.ticks[0] + self.step * positions)

    def periods(self, positions: Indices) -> Array | list[str]:
        """In the user's own form."""
        values, template = self.values(positions), self.template
        return [written(template, value) for value in values.tolist()] if template else values

    def seasons(self, length: int) -> tuple[list[str | float], Indices]:
        """The names of a cycle's seasons in calendar order, and the first position of each."""
        names: list[str | float] = [*self.cycle.names]
        phase = self.cycle.phase
        if len(names) != length:
            names = [*np.arange(1.0, length + 1).tolist()]
            is_count = self.spacing.unit == "period" and self.step == 1
            phase = int(self.spacing.ticks[0]) - 1 if is_count else 0
        return names, (np.arange(length) - phase) % length


def counted(size: int) -> Timeline:
    """1, 2, 3..., which stands in for a missing time."""
    rows = np.arange(size)
    return Timeline(rows, rows, Spacing("period", rows + 1, lambda ticks: ticks.astype(float)))


def read_times(time: Columns) -> Array:
    if len(time.names) > 1:
        raise RegressionError(
            "time must be one column. Join a year and a month with DATE(year, month, 1), and put "
            "predictors in x."
        )
    values = time.values(time.names[0])
    if values.levels:
        row = int(np.argmin(np.isnan(values.numbers)))
        raise RegressionError(
            Message(
                "{cell} holds {text}, which is no date. Give dates, or periods with their year, "
                "such as Mar 2024 or 2024 Q1; or leave time out and add an option such as "
                "season=12.",
                cell=time.source(time.names[0]).place(row),
                text=quote(values.levels[int(values.numbers[row])]),
            )
        )
    return values.numbers


def read_timeline(time: Columns, times: Array, has_y: Mask) -> Timeline:
    source = time.source(time.names[0])
    if (undated := has_y & np.isnan(times)).any():
        raise _error(source, undated.argmax(), "has no value. Fill it in, or empty y there.")
    rows = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
    if len(rows) < 2:
        raise NumericalError("One period is not a series. Select the earlier periods too.")
    times, cells = times[rows], cells_of(time.cells[source.name])
    latest = {cells[row]: value for row, value in zip(rows[-24:], times[-24:], strict=True)}
    texts = {c.strip(): float(v) for c, v in latest.items() if isinstance(c, str) and is_date(c)}
    are_dates = bool(texts) or any(isinstance(cell, date) for cell in latest)
    low, high = _DATES if are_dates else (-_LARGEST, _LARGEST)
    if (wild := (times < low) | (times > high)).any():
        raise _error(source, rows[wild.argmax()], "is too large to be a time. Correct it.")
    _refuse_repeats(times, rows, source, "time")
    if not are_dates and _are_codes(times):
        cure = "Turn the column into dates, with DATE(year, month, day)."
        raise _error(source, rows[0], f"holds {times[0]:.10g}, a code for a period. {cure}")
    spacing = find_spacing(times, are_dates)
    if spacing.strays is not None:
        raise _stray(source, rows[spacing.strays.argmax()], "month")
    _refuse_repeats(spacing.ticks, rows, source, spacing.unit)
    step = _step(spacing, rows, source)
    positions = (spacing.ticks - spacing.ticks[0]) // step
    _refuse_sparse(positions, rows, source, step_noun(spacing.unit, step))
    template = find_template(texts) if spacing.unit == "month" else None
    return Timeline(rows, positions, spacing, step, calendar_cycle(spacing, step), template)


def _are_codes(times: Array) -> bool:
    """20240315, the week 202437 or the quarter 2024.3, which would seem to have gaps."""
    if times[0] > 1900_00_00 and times[-1] < 2101_00_00:
        return bool(np.isin(times // 100 % 100, range(1, 13)).all())
    if times[0] > 1900_00 and times[-1] < 2101_00:
        return bool(12 < (times % 100).max() <= 53 and (times % 100).min() >= 1)
    tenths = (times * 10).round(6) if times[-1] < 2101 else times
    are_quarters = np.isin(tenths % 10, range(1, 5)).all() and len(set(tenths % 10)) == 4
    return bool(tenths[0] > 1900_0 and tenths[-1] < 2101_0 and are_quarters)


def _refuse_repeats(ticks: Array | Indices, rows: Indices, source: Source, noun: str) -> None:
    repeats = np.flatnonzero(np.diff(ticks) == 0)
    if len(repeats):
        first, second = sorted(rows[repeats[0] : repeats[0] + 2])
        raise RegressionError(
            Message(
                "{cell} is the same {noun} as {other}. Give each period one {row}: correct it, "
                "add up its values with SUMIFS or a PivotTable, or take one series at a time.",
                cell=source.place(second),
                noun=noun,
                other=source.origin.place(first),
                row=source.origin.noun,
            )
        )


def _step(spacing: Spacing, rows: Indices, source: Source) -> int:
    steps = np.diff(spacing.ticks)
    least, usual = int(steps.min()), commonest(steps)
    # A short step that is rare is more likely a slip than a sign that most periods are absent.
    if not (steps % least).any() and (least == usual or np.mean(steps == least) >= 0.25):
        return least
    offsets = spacing.ticks % usual
    row = rows[np.argmax(offsets != commonest(offsets))]
    raise _stray(source, row, step_noun(spacing.unit, usual))


def _stray(source: Source, row: int, noun: str) -> RegressionError:
    others = "the others" if noun == "period" else f"the other {noun}s"
    return _error(
        source,
        row,
        f"is out of step with {others}. Correct it, add the values up by week or month, or "
        f"{_WITHOUT_TIME}.",
    )


def _refuse_sparse(positions: Indices, rows: Indices, source: Source, noun: str) -> None:
    if positions[-1] < 2 * len(rows):
        return
    steps = np.diff(positions)
    widest = int(steps.argmax())
    # The side with fewer rows is the likelier slip.
    odd, other = (widest, widest + 1) if 2 * widest + 2 < len(rows) else (widest + 1, widest)
    raise RegressionError(
        Message(
            "{cell} lies {distance} from {other}, and most {noun}s are absent. Correct it, add the "
            "values up into longer periods, or {cure}.",
            cell=source.place(rows[odd]),
            distance=count(int(steps[widest]), noun),
            other=source.origin.place(rows[other]),
            noun=noun,
            cure=_WITHOUT_TIME,
        )
    )


def _error(source: Source, row: int | np.intp, problem: str) -> RegressionError:
    return RegressionError(
        Message("{cell} {problem}", cell=source.place(int(row)), problem=problem)
    )
