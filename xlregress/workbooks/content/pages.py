"""Whole sheets that hold one table each, shared by reports and templates."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from xlregress.results import thresholds
from xlregress.results.findings.checks import HANDLED, MINOR, NOT_RUN, PROBLEM
from xlregress.results.fit.coefficients import scale_notes
from xlregress.results.many_fits.comparison import DEFAULT_MODELS
from xlregress.results.table import percent
from xlregress.sheet.cells.values import Cell
from xlregress.workbooks.book import styles, tables
from xlregress.workbooks.book.parts import Area, Book, Column, Page, Run, lines_needed, text_width
from xlregress.workbooks.book.styles import style
from xlregress.workbooks.book.tables import NUMBER_WIDTH, WIDEST_TEXT, Strip, echo, strip, table
from xlregress.workbooks.study import Answer, Given, Study, literal

COMPARISON_WIDTHS = (116, 340, 90, 84, 104, *[NUMBER_WIDTH - 12] * 4)
_CHECK_WIDTHS = (128, 186, 82, 76, 76, 340)
_MARKED = style(bg_color=styles.AMBER)
_HEAT = {"type": "3_color_scale", "min_color": "#EFAE78", "mid_color": "#FFFFFF"} | {
    "max_color": "#8DB7E2", "min_type": "num", "mid_type": "num", "max_type": "num",
    "min_value": -1, "mid_value": 0, "max_value": 1,
}  # fmt: skip


class Rows(NamedTuple):
    """The columns of the Residuals sheet, which line up with the data."""

    number: Column
    label: Column | None
    y: Column
    results: dict[str, Column]  # REGRESID's, and "Unusual"


def listed(book: Book, name: str, title: str, subtitle: str, strips: Sequence[Strip]) -> Page:
    """A sheet, ready for one long table whose header stays in view."""
    widths = tables.widths_for(strips)
    page = book.page(name, [*widths, *[NUMBER_WIDTH] * ((660 - sum(widths)) // NUMBER_WIDTH)])
    page.title(title, subtitle)
    page.gap()
    page.header_row = page.row
    return page


def data(book: Book, study: Study) -> None:
    weights = study.weights if isinstance(study.weights, Column) else None
    strips = [echo(column) for column in (study.labels, study.y, *study.xs, weights) if column]
    if study.first_row != 2:
        strips.insert(0, _row_numbers(study))
    page = book.page("Data", tables.widths_for(strips))
    page.header_row = 0
    table(page, strips)


def residuals(book: Book, study: Study) -> Rows:
    results = strip(study.ask("REGRESID", "notes=no"), book.live, kind="series")
    results = results._replace(
        columns=[
            c._replace(cells=tables.padded(c.cells, len(study.y.cells))) for c in results.columns
        ]
    )
    given = [
        echo(column, header_above(column) if study.is_template else "")
        for column in (study.labels, study.y)
        if column
    ]
    strips = [_row_numbers(study), *given, results]
    cells = {column.name: column.cells for column in results.columns}
    large = study.analysis.fit.observations >= thresholds.LARGE_SAMPLE and not study.is_template
    far, pull = 3 if large else 2, thresholds.HIGH_COOKS_DISTANCE
    subtitle = "A residual is the actual value less the fitted one."
    if judged := "Studentized" in cells and "Cook's D" in cells:
        marks = [
            _mark(*pair, far) for pair in zip(cells["Studentized"], cells["Cook's D"], strict=True)
        ]
        strips.append(Strip([Column("Unusual", marks)]))
        subtitle += (
            f" Marked rows are far from the fit (Studentized beyond ±{far}, as about one row in "
            f"{370 if large else 20} is by chance) or influential (Cook's D above {pull:g})."
        )
    page = listed(book, "Residuals", "Residuals", subtitle, strips)
    top, found = page.row + 1, table(page, strips, study.ready)
    first = [next(iter(part.values())) for part in found[: len(given) + 1]]
    by_name = found[len(given) + 1] | (found[-1] if judged else {})
    if judged:
        body = Area(page.name, top, 0, len(study.y.cells), sum(len(s.columns) for s in strips))
        last, t, d = (
            body.column(body.width - 1),
            by_name["Studentized"].ref,
            by_name["Cook's D"].ref,
        )
        formula = (
            f'IF(IFERROR({d}+0,0)>{pull:g},"influential",IF(IFERROR(ABS({t}),0)>{far},"far",""))'
        )
        page.calculate(last, formula)
        # Calc applies only one of two conditional formats, and live figures need theirs.
        for marked in (body._replace(width=len(first)), last) if book.live else (body,):
            page.highlight(marked, f'${last.row(0).address}<>""', _MARKED)
    return Rows(first[0], first[1] if study.labels else None, first[-1], by_name)


def header_above(column: Column) -> str:
    """The formula for the header of a template's input column, which stands in row 1."""
    return re.sub(r"\d+:.*", '1&""', column.ref)


def _row_numbers(study: Study) -> Strip:
    numbers: list[Cell] = list(
        map(float, range(study.first_row, study.first_row + len(study.y.cells)))
    )
    if not study.is_template:
        return Strip([Column("Row", numbers)])
    numbers = ["" if y is None else n for n, y in zip(numbers, study.y.cells, strict=True)]
    return Strip([Column("Row", numbers)], f'IF(ISBLANK({study.y.ref}),"",ROW({study.y.ref}))')


def _mark(studentized: Cell, cooks: Cell, far: float) -> str:
    if isinstance(cooks, float) and cooks > thresholds.HIGH_COOKS_DISTANCE:
        return "influential"
    return "far" if isinstance(studentized, float) and abs(studentized) > far else ""


def checks(book: Book, study: Study) -> Page:
    page = book.page("Checks", _CHECK_WIDTHS)
    page.title("Can the fit be trusted?", "Each assumption behind the p-values and limits, tested.")
    answer = study.ask("REGCHECK", "notes=no")
    if answer.rows:
        page.gap()
        verdicts = Area(page.name, page.row + 1, 4, len(answer.rows) - 1)
        table(page, [strip(answer, live=True)], study.ready, lines=3 if page.live else 1)
        colours = {PROBLEM: styles.RED, MINOR: styles.ORANGE, HANDLED: styles.BLUE}
        for verdict, colour in (colours | {NOT_RUN: styles.GREY}).items():
            look = style(font_color=colour, bold=verdict == PROBLEM)
            rule = {"type": "cell", "criteria": "==", "value": literal(verdict), "format": look}
            page.rules.append((verdicts, rule))
    return page


def compared(study: Study, models: Sequence[str] = DEFAULT_MODELS) -> Answer:
    text = "" if models is DEFAULT_MODELS else ", ".join(models)
    return study.ask("REGCOMPARE", "notes=no", models=Given(text, text and literal(text)))


def comparison(book: Book, study: Study) -> None:
    name = study.analysis.fit.model.name
    answer = compared(study, DEFAULT_MODELS if name in DEFAULT_MODELS else (name, *DEFAULT_MODELS))
    if not answer.rows:
        return
    page = book.page("Models", COMPARISON_WIDTHS)
    page.title(
        "Would another shape fit better?",
        "Best first, by AICc; a gap of less than 2 hardly matters. The model of this report is "
        "marked. For exponential and power, F and its P-value are on the log scale.",
    )
    page.gap()
    body = Area(
        page.name, page.row + 1, 0, len(answer.rows) - 1, 2 if book.live else len(page.widths)
    )
    table(page, [strip(answer, page.live)])
    own = literal(name[:200])
    page.highlight(body, f"LEFT($A{body.top + 1},200)={own}", style(bold=True) + _MARKED)


def summary(book: Book, study: Study, terms: int = 0) -> None:
    """The ToolPak's layout from A1, since people have formulas that point at its cells."""
    answer = study.ask("REGSUMMARY", "notes=no")
    labels = [row[0] for row in answer.rows[:200] if isinstance(row[0], str)]
    first = min(max(180, *map(text_width, labels)), WIDEST_TEXT)
    page = book.page("Summary", [first, *[NUMBER_WIDTH + 8] * 8])
    rows = [tables.shown(row, live=True) for row in answer.rows]
    rows += [[""] * 9] * (17 + terms - len(rows))
    area, header = page.area(0, len(rows), 9), [""] * 9
    end = next(
        (i for i in range(17, len(answer.rows)) if rows[i][1] == "" == rows[i][0]), len(rows)
    )
    for i, row in enumerate(rows[: end + 6]):
        width = {2: 2, 10: 6, 15: 9, end + 5: 7}.get(i, 0)
        header = list(map(str, row)) if width else header
        for j, cell in enumerate(row):
            label = row[0] if i < 8 else header[j]
            if j < width or j == 0 or i == end + 3:
                look = styles.HEADER if j < width else () if i > 1 else styles.BIG
                align = styles.TEXT if j == 0 or i == end + 3 else styles.NUMBER
                page.put(area.row(i).column(j), [cell], align + look + style(text_wrap=False))
            else:
                tables.figure(page, area.row(i).column(j), cell, label)
    for j, cells in enumerate(zip(*rows[end + 6 :], strict=True)):
        look = styles.NUMBER + style(num_format=styles.column_format(cells) if j else "0")
        page.put(Area(page.name, end + 6, j), cells, look)
    page.make_room(0, 1, 14)
    for block in ((3, 1, 4, 1), (11, 2, 3, 3), (16, 1, end - 16, 3), (16, 5, end - 16, 4)):
        tables.follow_size(page, Area(page.name, *block))
    page.calculate(area, tables.filling(area, answer.formula, study.ready))
    if study.analysis.fit.log_scale and not study.is_template:
        page.row = len(rows) + 1
        page.text(" ".join(scale_notes(study.analysis.fit)), styles.ASIDE)


def heat_map(page: Page, answer: Answer, ready: str = "", room: int = 0) -> None:
    size = max(len(answer.rows), room + 1)
    rows = [tables.padded(tables.shown(row, live=True), size) for row in answer.rows]
    rows += [[""] * size] * (size - len(rows))
    header, body = rows[0], rows[1:]
    area = page.area(0, size, size)
    centred = styles.NUMBER + styles.CENTRED
    label = style(bold=True, font_color=styles.NAVY) + styles.WRAPPED
    for j, cells in enumerate(zip(*body, strict=True)):
        page.put(area.row(0).column(j), [header[j]], centred + label + style(valign="bottom"))
        number = centred + style(num_format="0.00", border=1, border_color="#FFFFFF")
        page.runs.append(Run(area.top + 1, j, cells, number if j else styles.TEXT + label))
        name = str(header[j])
        page.make_room(area.top, max(2, lines_needed(name, page.widths[j] / 1.08)))
        page.make_room(area.top + j, lines_needed(name, page.widths[0] / 1.08))
        page.heights[area.top + j] = max(page.heights.get(area.top + j, 0), 28)
    page.rules.append((Area(page.name, area.top + 1, 1, size - 1, size - 1), _HEAT))
    page.calculate(area, tables.filling(area, answer.formula, ready))
    page.row += size


def correlation(book: Book, study: Study) -> None:
    answer = study.ask("REGCORREL", "show=all; notes=no")
    if len(answer.rows) > 2:
        page = book.page("Correlation", [170, *[NUMBER_WIDTH] * max(len(answer.rows) - 1, 5)])
        page.title(
            f"Correlation ({study.analysis.options.correlation.capitalize()})",
            "Blue pairs rise together; in orange pairs one falls as the other rises. Correlation "
            "is not cause.",
        )
        page.gap()
        heat_map(page, answer)


def about_forecasts(study: Study) -> str:
    level = "the chosen level" if study.is_template else percent(study.analysis.options.level)
    return (
        f"At {level}, one new observation lies between Lower and Upper, and the mean of many "
        "between Mean Lower and Mean Upper. An extrapolated forecast lies outside the data: trust "
        "it less."
    )
