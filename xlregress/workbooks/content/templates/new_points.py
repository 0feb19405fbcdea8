"""Templates that use a fit on points typed in: forecasts, and calibration."""

from collections.abc import Sequence
from dataclasses import replace

from xlregress.workbooks.book import styles
from xlregress.workbooks.book.parts import Area, Column, Page, Series
from xlregress.workbooks.book.tables import NUMBER_WIDTH, Strip, strip, table
from xlregress.workbooks.content import pages, sections
from xlregress.workbooks.content.plots import MOST_POINTS, numbers, plottable
from xlregress.workbooks.content.reporting import picked, rows_without
from xlregress.workbooks.content.templates.fits import CHOOSE, Y_THEN_X
from xlregress.workbooks.content.templates.form import Form
from xlregress.workbooks.study import Given, with_headers
from xlregress.workbooks.xlsx.drawing import points

_CHART_ROWS = 19
_GIVEN = "first input"  # its key among the results, whatever its header
_MARKED = points(styles.ORANGE, 8, "diamond")


def forecast(form: Form) -> None:
    study = form.study
    new = _set_aside(form, study.y, study.xs)
    columns = Y_THEN_X if form.predictors == 1 else "y in column A, then the predictors."
    steps = [CHOOSE, "Type the x of each forecast in the yellow cells under the chart."]
    front = form.start(columns, steps, widths=[116, *[NUMBER_WIDTH + 16] * (6 + form.predictors)])
    study = form.study
    sections.equation(front, study)
    chart_row = front.leave_room(_CHART_ROWS)
    front.heading("Forecasts")
    front.text(pages.about_forecasts(study), styles.ASIDE)
    headers = Area(form.data_sheet, 0, 1, 1, len(new)).ref
    given = form.inputs(new, f'{headers}&""')
    found = _answered(form, front, given, "REGFORECAST", "new_x", "has x but no y")
    more, beyond = [], []
    if form.plots.curve_x and (shown := _marks(form, found, _GIVEN, "Forecast")):
        more, beyond = [Series("Forecast", *shown, _MARKED)], [found[_GIVEN]]
    form.plots.draw(front, [form.plots.fit(beyond, more)], _CHART_ROWS, chart_row)
    form.model_page()
    form.plots.draw(pages.checks(form.book, study), form.plots.diagnostics())


def calibration(form: Form) -> None:
    (readings,) = _set_aside(form, form.study.xs[0], [form.study.y])
    steps = [CHOOSE, "Type the reading of each unknown in the yellow cells under the chart."]
    columns = "the standards' readings (y) in column A and their known values (x) in column B."
    front = form.start(columns, steps, form.usual_settings(weighted=True) if form.live else ())
    form.overview(front)
    chart_row = front.leave_room(_CHART_ROWS)
    front.heading("Unknowns")
    front.text(
        "x is read back from the curve, between the limits where the prediction band meets the "
        "reading. If each reading is a mean of three, add the option replicates=3. An extrapolated "
        "x lies outside the standards: dilute and read again.",
        styles.ASIDE,
    )
    given = form.inputs([readings._replace(name="Reading")])
    found = _answered(form, front, given, "REGINVERSE", "new_y", "has y but no x")
    shown = _marks(form, found, "x", _GIVEN)
    more = [Series("Unknowns", *shown, _MARKED)] if shown else []
    form.plots.draw(
        front, [form.plots.fit([found["x"]] if shown else [], more)], _CHART_ROWS, chart_row
    )
    form.model_page()
    form.plots.draw(pages.checks(form.book, form.study), form.plots.diagnostics())


def _set_aside(form: Form, lacking: Column, having: Sequence[Column]) -> list[Column]:
    """The rows to work out. Those that end the data leave it; others keep their place."""
    study = form.study
    rows = rows_without(lacking, having)
    end, unknown = len(lacking.cells), set(rows)
    while end - 1 in unknown and end > 1:
        end -= 1

    def cut(column: Column) -> Column:
        return column._replace(cells=column.cells[:end])

    form.study = replace(
        study,
        y=cut(study.y),
        xs=list(map(cut, study.xs)),
        labels=study.labels and cut(study.labels),
        weights=cut(study.weights) if isinstance(study.weights, Column) else study.weights,
    )
    return [picked(column, rows) for column in having]


def _answered(
    form: Form, page: Page, given: Strip, function: str, argument: str, wanted: str
) -> dict[str, Column]:
    """The inputs, with a function's table beside them."""
    if not given.columns[0].cells:
        page.text(f"No row of the data {wanted}, so there is nothing to work out.", styles.PROSE)
        return {}
    area = page.area(0, len(given.columns[0].cells) + 1, len(given.columns))
    cells = Given(with_headers(given.columns), area.fixed)
    answer = form.study.ask(function, "show=all; notes=no", **{argument: cells})
    filled = [any(cell is not None for cell in row) for row in with_headers(given.columns)]
    pairs = zip(answer.rows, filled, strict=False)
    rows = [[cell if kept else "" for cell in row] for row, kept in pairs]
    mask = "+".join(f'({area.column(j).fixed}<>"")' for j in range(area.width))
    results = strip(answer._replace(rows=rows), form.live, kind="series", mask=f"({mask})")
    inputs, found = table(page, [given, results], form.study.ready)
    return found | {_GIVEN: inputs[given.columns[0].name]}


def _marks(form: Form, found: dict[str, Column], x: str, y: str) -> tuple[Column, Column] | None:
    if x not in found or y not in found:
        return None
    if not form.live and not 0 < len(numbers(found[x].cells)) <= MOST_POINTS:
        return None
    return plottable(form.book, found[x]), plottable(form.book, found[y])
