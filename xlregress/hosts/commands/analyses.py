"""The sheets that each command adds, put together from the parts of reports and templates."""

from collections.abc import Callable, Sequence
from typing import Any

from xlregress.hosts.commands.picks import Picked, Request
from xlregress.vocabulary.errors import RegressionError
from xlregress.workbooks import Book, Column, Study, report
from xlregress.workbooks.book import styles, tables
from xlregress.workbooks.book.parts import Page
from xlregress.workbooks.content import pages, sections
from xlregress.workbooks.content.reporting import rows_without
from xlregress.workbooks.content.templates import fits, new_points, scale
from xlregress.workbooks.content.templates.form import Form
from xlregress.workbooks.study import Answer, Given, call, is_numeric, literal


class _OnOwnData(Form):
    """A template's results without its Data sheet and settings: formulas read the user's cells."""

    def __init__(
        self, title: str, sheet: str, study: Study, request: Request, hint: str = ""
    ) -> None:
        study.analysis  # noqa: B018  # fails with the reason, if there can be no fit
        book = Book(title, request.live, request.taken)
        super().__init__(book, study, len(study.xs), is_example=False)
        self._sheet, self._hint = sheet, hint

    def start(self, *_: Any, widths: Sequence[int] = sections.RESULT_WIDTHS, **__: Any) -> Page:
        front = self.book.page(self._sheet, widths)
        front.title(f"{self.book.title}: {self.study.y.name}", self.study.source)
        if self.live:
            if self._hint:
                front.text(self._hint, styles.PROSE)
            notes = self.study.ask("REGFIT", "show=Notes")
            front.text(notes.text, styles.ASIDE, notes.formula, lines=2)
        return front

    def inputs(self, columns: Sequence[Column], header_formula: str = "") -> tables.Strip:
        return super().inputs(columns)

    def built(self, build: Callable[[Form], None]) -> Book:
        build(self)
        self.book.arrange((self._sheet, "Scale", "Model", "Checks", "Residuals"))
        return self.book


def regression(request: Request) -> Book:
    return report(request.study(), live=request.live, taken=request.taken)


def curves(request: Request) -> Book:
    form = _OnOwnData("Curves compared", "Curves", request.study(), request)
    if not form.study.numeric_xs:
        raise RegressionError("Curves need an x of numbers, not of categories.")
    return form.built(fits.curve_comparison)


def forecast(request: Request) -> Book:
    study = request.study()
    if not request.live and not rows_without(study.y, study.xs):
        raise RegressionError(
            "There is nothing to forecast. Type the new x under your data, leaving y empty, and "
            'select those rows too. Or tick "Live formulas", to type them on the new sheet.'
        )
    hint = "Type the x of each forecast in the yellow cells under the chart."
    return _OnOwnData("Forecast", "Forecast", study, request, hint).built(new_points.forecast)


def regression_scale(request: Request) -> Book:
    study = request.study()
    if len(study.xs) > 1 or not is_numeric(study.xs[0]):
        raise RegressionError("A regression scale takes one x. Select one column of numbers.")
    hint = (
        "The yellow cells hold a copy of your rows. Type anyone else's x and y over or below them."
    )
    form = _OnOwnData("Regression scale", "Assessment", study, request, hint)
    return form.built(scale.regression_scale)


def correlation(request: Request) -> Book:
    (data,) = request.table(data=0)
    matrix = _ask(request, "REGCORREL", data=data)
    book, page = _page(request, "Correlation", data.place, [170] + [94] * max(len(matrix.rows), 7))
    pages.heat_map(page, matrix)
    _notes(page, request, "REGCORRTEST", data=data)
    tests = tables.strip(_ask(request, "REGCORRTEST", data=data), live=True)
    subtitle = "A pair whose limits hold zero is not shown to be correlated."
    tables.table(pages.listed(book, "Pairs", "Each pair", subtitle, [tests]), [tests])
    return book


def descriptive(request: Request) -> Book:
    (data,) = request.table(data=0)
    return _one_table(request, "Descriptive statistics", "REGDESCRIBE", data=data)


def variances(request: Request) -> Book:
    (a,), (b,) = request.table(a=0), request.table(b=1)
    return _one_table(request, "F-test of two variances", "REGVARTEST", a=a, b=b)


def _one_table(request: Request, title: str, function: str, **ranges: Picked) -> Book:
    part = tables.strip(_ask(request, function, **ranges), live=True)
    source = "; ".join(picked.place for picked in ranges.values())
    book, page = _page(request, title, source, [200] + [120] * max(len(part.columns) - 1, 4))
    tables.table(page, [part])
    _notes(page, request, function, **ranges)
    return book


def _page(request: Request, title: str, source: str, widths: list[int]) -> tuple[Book, Page]:
    book = Book(title, request.live, request.taken)
    page = book.page(title, widths)
    page.title(title, source)
    page.gap()
    return book, page


def _notes(page: Page, request: Request, function: str, **ranges: Picked) -> None:
    notes = _call(request, function, "show=Notes", ranges)
    page.gap()
    page.text(notes.text, styles.ASIDE, notes.formula, lines=2)


def _ask(request: Request, function: str, **ranges: Picked) -> Answer:
    answer = _call(request, function, "show=all; notes=no", ranges)
    if not answer.rows:
        raise RegressionError(_call(request, function, "show=Notes", ranges).text)
    return answer


def _call(request: Request, function: str, added: str, ranges: dict[str, Picked]) -> Answer:
    typed = "; ".join(filter(None, (request.options, added)))
    options = Given(f"labels=yes; {request.options_but_labels}; {added}", literal(typed))
    return call(function, {name: p.given for name, p in ranges.items()} | {"options": options})
