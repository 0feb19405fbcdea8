"""The report: findings first, then the evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from xlregress.sheet.cells.grids import is_missing
from xlregress.sheet.cells.values import Cell
from xlregress.workbooks.book import styles
from xlregress.workbooks.book.parts import Book, Column, Series
from xlregress.workbooks.book.tables import Strip, strip, table
from xlregress.workbooks.content import pages, sections
from xlregress.workbooks.content.plots import Plots, numbers, plottable
from xlregress.workbooks.study import Given, Study, with_headers
from xlregress.workbooks.xlsx.drawing import points

_ORDER = ("Report", "Summary", "Models", "Checks", "Residuals", "Forecasts", "Correlation", "Data")
_MOST_COMPARED = 30  # predictors; beyond, the rival equations could not be read anyway


def report(study: Study, *, live: bool = False, taken: Iterable[str] = ()) -> Book:
    """Raises RegressionError if the model cannot be fitted."""
    fit = study.analysis.fit
    compares = (
        fit.settings.method in ("ols", "nonlinear") and 0 < len(study.numeric_xs) <= _MOST_COMPARED
    )
    sheets = {"REGRESID": "Residuals", "REGCHECK": "Checks"}
    study = replace(study, sheets=sheets | ({"REGCOMPARE": "Models"} if compares else {}))
    book = Book(f"Regression of {study.y.name}", live, taken)
    front = sections.results_page(book, "Report")
    plots = Plots(book, study, pages.residuals(book, study))
    forecasts = _forecasts(book, study, plots.curve_x)

    front.title(book.title, study.source)
    sections.equation(front, study)
    sections.key_figures(front, study)
    sections.findings(front, study)
    beyond = [series.x._replace(ref="") for series in forecasts]  # live, x's range holds them
    plots.draw(front, [plots.fit(beyond, forecasts)], 18)
    sections.function_table(front, study, "Coefficients", "REGFIT")
    sections.function_table(front, study, "How much each term matters", "REGEFFECTS")
    sections.notes(front, study)
    sections.stamp(front, study)

    plots.draw(pages.checks(book, study), plots.diagnostics())
    if fit.terms:
        pages.summary(book, study)
    if compares:
        pages.comparison(book, study)
    pages.correlation(book, study)
    pages.data(book, study)
    book.arrange(_ORDER)
    return book


def rows_without(lacking: Column, having: Sequence[Column]) -> list[int]:
    gaps = [
        i for i, cell in enumerate(lacking.cells) if type(cell) is not float and is_missing(cell)
    ]
    return [i for i in gaps if not any(is_missing(column.cells[i]) for column in having)]


def _forecasts(book: Book, study: Study, curve_x: Column | None) -> list[Series]:
    """A sheet for the rows that have x but no y, and their series for the chart of a curve."""
    rows = rows_without(study.y, study.used_xs)
    if not rows:
        return []
    xs = [picked(x, rows) for x in study.used_xs]
    lagged = any(variable.lag for variable in study.analysis.fit.model.inputs)
    # LAG reads the rows above, so it needs them all; that has no formula of this shape.
    new_x = with_headers([study.y, *study.xs] if lagged else xs)
    answer = study.ask("REGFORECAST", "show=all; notes=no", new_x=Given(new_x, "{new_x}"))
    if not answer.rows:
        return []
    if lagged:
        found = [answer.rows[i + 1] for i in rows if i + 1 < len(answer.rows)]
        answer = answer._replace(rows=[answer.rows[0], *found], formula="")
    numbered: list[Cell] = [float(study.first_row + i) for i in rows]
    labels = [picked(study.labels, rows)] if study.labels else []
    given = [Strip([Column("Row", numbered)]), Strip(labels, kind="data"), Strip(xs, kind="data")]
    results = strip(answer, book.live, kind="series")
    title = f"Forecasts of {study.y.name}"
    page = pages.listed(book, "Forecasts", title, pages.about_forecasts(study), [*given, results])
    inputs = page.area(1 + len(labels), len(rows) + 1, len(xs))
    before, _, after = results.formula.partition("{new_x}")
    results = results._replace(formula=before and f"{before}{inputs.fixed}{after}")
    *_, placed, found_columns = table(page, [*given, results])
    for j, x in enumerate(study.used_xs if book.live else ()):
        for i, row in enumerate(rows, 1):
            page.calculate(inputs.row(i).column(j), f"INDEX({x.ref},{row + 1})", is_array=False)
    values = found_columns.get("Forecast")
    if curve_x is None or values is None or not numbers(values.cells) or len(rows) > 2_000:
        return []
    x, y = plottable(book, placed[curve_x.name]), plottable(book, values)
    return [Series("Forecast", x, y, points(styles.ORANGE, 8, "diamond"))]


def picked(column: Column, rows: Sequence[int]) -> Column:
    return column._replace(cells=[column.cells[i] for i in rows], ref="")
