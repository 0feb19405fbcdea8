"""The regression scale of physical development, from raw data or from summary figures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from xlregress.results.fit.scales import scale_from_data
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.workbooks.book import styles
from xlregress.workbooks.book.formulas import call, literal, showing
from xlregress.workbooks.book.parts import Chart, Column, Page, Series
from xlregress.workbooks.book.tables import Strip, by_key, padded, strip, table
from xlregress.workbooks.content import examples, sections
from xlregress.workbooks.content.plots import numbers, plottable, span
from xlregress.workbooks.content.templates.form import Form, Setting
from xlregress.workbooks.study import new_values
from xlregress.workbooks.xlsx.drawing import line, points

_FROM_SUMMARY = 'built_from="summary figures"'
_SUMMARY = {
    "mean_y": "Mean of y",
    "sd_y": "Standard deviation of y",
    "mean_x": "Mean of x",
    "sd_x": "Standard deviation of x",
    "r_xy": "Correlation r",
}
_LIMITS: tuple[Key, ...] = (
    *(Field.LOWER_BAND.of(k) for k in "321"),
    Field.EXPECTED,
    *(Field.UPPER_BAND.of(k) for k in "123"),
    Field.SIGMA,
)
_VERDICT = (Field.EXPECTED, Field.SIGMAS, Field.CLASS)
_STEPS = 33  # a range takes 3 to 30 steps of a power of ten, and each end is rounded outwards
_CHART_ROWS = 20
_WIDTHS = (180, 110, 110, 110, 100, 220)
_BAND_COLOURS = {1: "#2E8B6B", 2: styles.ORANGE, 3: styles.RED}
_ASSESSED = points(styles.INK, 8, "diamond")


def regression_scale(form: Form) -> None:
    front = _start(form)
    study = form.study
    sections.equation(front, study)
    chart_row = front.leave_room(_CHART_ROWS)
    front.heading("Assessment")
    front.text(
        "Within 1 sigma of the expected y is harmonious, within 2 disharmonious, and beyond that "
        "sharply disharmonious. Norms want at least 100 people of one age and sex.",
        styles.ASIDE,
    )
    people = _assessment(form, front)
    scale = _scale_page(form)
    form.plots.draw(front, _charts(form, scale, people), _CHART_ROWS, chart_row)
    form.model_page()


def _start(form: Form) -> Page:
    sources = ("raw data", "summary figures")
    values = examples.BOYS_SUMMARY if form.is_example else (None,) * len(_SUMMARY)
    settings = [
        Setting("built_from", "Build the scale from", sources[0], "", sources, is_closed=True),
        *(form.usual_settings() if form.live else ()),
        *(
            Setting(name, label, value, "Used only with summary figures.")
            for (name, label), value in zip(_SUMMARY.items(), values, strict=True)
        ),
    ]
    steps = [
        'Or choose "summary figures" below, and type five published figures instead.',
        "Type each person's x and y in the yellow cells under the chart.",
    ]
    columns = "y (such as weight) in column A and x (such as height) in column B."
    said = "The scale comes from the five summary figures, so the Data sheet is not used."
    return form.start(columns, steps, settings, widths=_WIDTHS, unless=(_FROM_SUMMARY, said))


class _Points(NamedTuple):
    """Columns on the sheet, as the charts need them."""

    inputs: list[Column]
    results: dict[Key, Column]


def _results(form: Form, keys: Sequence[Key], x: Column, y: Column | None = None) -> Strip:
    """These figures for each x, whose `ref` is its place on the same sheet."""
    study, show = form.study, showing(*keys)
    measured = None if y is None else new_values(y, "new_y")
    result = scale_from_data(study.analysis, study.new_points([x], labelled=False), measured)
    people = {"new_x": x.ref, "new_y": y.ref if y else ""}
    formula = study.formula("REGSCALE", show, **people)
    if study.is_template:
        summary = dict(zip(("mean_y", "sd_y", "mean_x", "sd_x", "r"), _SUMMARY, strict=True))
        norms = call("REGNORMS", summary | people | {"options": literal(show)})
        formula = f"IF({_FROM_SUMMARY},{norms},IF(ready,{formula},NA()))"
    mask = f'({x.ref}<>"")'
    return strip(result.only(*keys), formula, form.book, "series", with_header=False, mask=mask)


def _assessment(form: Form, page: Page) -> _Points:
    """The example's three boys; or else everyone in the data."""
    study = form.study
    size = max(i for i, y in enumerate(study.y.cells, 1) if y is not None)
    rows = Column("Row", study.row_numbers[:size])
    people = (
        examples.BOYS_TO_ASSESS if form.is_example else [form.names or rows, study.xs[0], study.y]
    )
    titles = ("Name", "x", "y") if form.live else [column.name for column in people]
    named = zip(titles, people, strict=True)
    given = form.inputs([Column(title, c.cells[:size], "", c.is_date) for title, c in named])
    area = page.area(0, len(given.columns[0].cells), 3)._replace(top=page.row + 1)
    _, x, y = (c._replace(ref=area.column(j).fixed) for j, c in enumerate(given.columns))
    inputs, found = table(page, [given, _results(form, _VERDICT, x, y)])
    return _Points(inputs[1:], by_key(found))


def _scale_page(form: Form) -> _Points:
    study, book = form.study, form.book
    page = book.page("Scale", [96] * 9)
    page.title("The scale", "The expected y at each x, and the limits 1, 2 and 3 sigma from it.")
    page.gap()
    x = study.xs[0]
    low, high = min(numbers(x.cells)), max(numbers(x.cells))
    if low == high:
        raise RegressionError(f"A scale needs {x.name} to vary, but it is always {low:g}.")
    step = 10.0 ** math.floor(math.log10((high - low) / 3))
    steps = [(math.floor(low / step) + i) * step for i in range(_STEPS)]
    cells = [round(value, 12) for value in steps if value < high + 0.999 * step]
    area, formula = page.area(0, _STEPS)._replace(top=page.row + 1), ""
    if form.live:
        reach = f"MIN({x.ref})+{{0;1}}*(MAX({x.ref})-MIN({x.ref}))"
        if study.is_template:
            reach = f"IF({_FROM_SUMMARY},mean_x+{{-3;3}}*sd_x,{reach})"
        ends = book.workings([Column("Scale's ends", [low, high])], reach)[0].ref
        power = f"10^INT(LOG10((MAX({ends})-MIN({ends}))/3))"
        size = book.workings([Column("Scale's step", [step])], power)[0].ref
        value = f"(INT(MIN({ends})/{size})+ROW({area.fixed})-{area.top + 1})*{size}"
        formula = f'IF({value}<MAX({ends})+0.999*{size},ROUND({value},12),"")'
    grid = Column(form.plots.title_of(x), padded(cells, _STEPS) if form.live else cells)
    limits = _results(form, _LIMITS, Column(grid.name, cells, area.fixed))
    inputs, found = table(page, [Strip([grid], formula, "data"), limits])
    return _Points(inputs, by_key(found))


def _charts(form: Form, scale: _Points, people: _Points) -> list[Chart]:
    """A live chart picks its own axes, and may squash the bands: so it has a close-up beside it."""
    book, plots, study = form.book, form.plots, form.study
    grid, x_title = plottable(book, scale.inputs[0]), plots.title_of(study.xs[0])
    series = [plots.observed(study.xs[0])]
    if expected := scale.results.get(Field.EXPECTED):
        series.append(Series("Expected", grid, plottable(book, expected), line()))
    for k, colour in _BAND_COLOURS.items():
        series += [
            Series(f"±{k}σ", grid, plottable(book, scale.results[key]), line(colour, 1), listed)
            for key, listed in (
                (Field.LOWER_BAND.of(str(k)), True),
                (Field.UPPER_BAND.of(str(k)), False),
            )
            if key in scale.results
        ]
    whole = Chart("Regression scale", x_title, plots.title_of(study.y), series)
    if not form.live:
        return [whole]
    x, y, sigmas = (plottable(book, c) for c in (*people.inputs, people.results[Field.SIGMAS]))
    series.append(Series("Assessed", x, y, _ASSESSED))
    ends, close = span(book, "x", scale.inputs), [Series("Assessed", x, sigmas, _ASSESSED)]
    for k in range(-3, 4):
        (level,) = book.workings([Column(f"{k} sigma", [float(k)] * 2)])
        look = line(_BAND_COLOURS[abs(k)], 1) if k else line()
        close.append(Series(f"±{k}σ", ends, level, look, in_legend=k > 0))
    return [whole, Chart("Distance from the expected y", x_title, "Sigmas", close)]
