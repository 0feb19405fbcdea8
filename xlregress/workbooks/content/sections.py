"""The parts of a results page, shared by reports and templates."""

from collections.abc import Sequence

from xlregress.results.table import percent
from xlregress.version import __version__
from xlregress.workbooks.book import styles, tables
from xlregress.workbooks.book.parts import Book, Page, lines_needed
from xlregress.workbooks.book.tables import NUMBER_WIDTH, guarded, strip, table
from xlregress.workbooks.study import Study

RESULT_WIDTHS = (170, *[NUMBER_WIDTH + 16] * 6)
_KEY_FIGURES = (
    "Observations", "R Square", "Adjusted R Square", "Standard Error", "Approximation error %",
    "F", "Significance F",
)  # fmt: skip
# For a fit on ln y, whose R Square and Standard Error are not in y's units.
_CURVE_FIGURES = (
    "Observations", "R Square of y", "Correlation index", "Regression sigma", *_KEY_FIGURES[4:]
)  # fmt: skip
# For a method without least squares' tests.
_PLAIN_FIGURES = ("Observations", "R Square of y", "Regression sigma", "Approximation error %")
_LONGEST_EQUATION = 1_500


def results_page(book: Book, name: str) -> Page:
    return book.page(name, RESULT_WIDTHS)


def equation(page: Page, study: Study, lines: int = 2) -> None:
    answer = study.ask("REGEQUATION")
    if 0 < len(answer.text) <= _LONGEST_EQUATION:
        page.gap()
        formula = guarded(answer.formula, study.ready)
        page.text(answer.text, styles.EQUATION, formula, lines=lines)


def key_figures(page: Page, study: Study, labels: Sequence[str] = _KEY_FIGURES) -> None:
    """A row of large numbers under their names."""
    if labels is _KEY_FIGURES and study.analysis.fit.log_scale and not study.is_template:
        labels = _CURVE_FIGURES
    answer = study.ask("REGSTATS", f"show={', '.join(labels)}")
    values = tables.shown([row[0] for row in answer.rows], live=True)
    if "" in values and not study.is_template:
        if labels is _KEY_FIGURES and values[1] == "":
            return key_figures(page, study, _PLAIN_FIGURES)
        return key_figures(page, study, [k for k, v in zip(labels, values, strict=True) if v != ""])
    page.gap()
    area = page.area(0, 2, len(labels))
    for j, (label, value) in enumerate(zip(labels, values, strict=True)):
        page.put(area.row(0).column(j), [label], styles.NUMBER + styles.HEADER + styles.CENTRED)
        page.make_room(page.row, lines_needed(label, page.widths[j]))
        tables.figure(
            page, area.row(1).column(j), value, label, styles.BIG + styles.RULED + styles.CENTRED
        )
        if not styles.format_by_label(label):
            tables.follow_size(page, area.row(1).column(j))
    page.calculate(area.row(1), guarded(f"TRANSPOSE({answer.formula})", study.ready))
    page.heights[page.row + 1] = 38
    page.row += 2
    return None


def findings(page: Page, study: Study, lines: int = 0) -> None:
    answer = study.ask("REGEXPLAIN", "show=Findings")
    if answer.rows:
        page.heading("Findings")
        tables.paragraphs(page, answer, study.ready, lines)


def function_table(page: Page, study: Study, heading: str, function: str, room: int = 0) -> None:
    """A function's whole table, unless it holds no numbers."""
    part = strip(study.ask(function, "notes=no"), page.live)
    if any(isinstance(cell, float) for column in part.columns for cell in column.cells):
        page.heading(heading)
        table(page, [part], study.ready, room)


def fisher_test(page: Page, study: Study) -> None:
    labels = ("F", "F critical", "P-value", "Significant", "F from correlation index")
    answer = study.ask("REGFTEST", f"show={', '.join(labels)}")
    across = answer._replace(rows=[[row[0] for row in answer.rows]])
    part = strip(across._replace(formula=f"TRANSPOSE({answer.formula})"), page.live, labels)
    if part.columns:
        page.heading("Fisher's test of the equation")
        table(page, [part], study.ready)


def notes(page: Page, study: Study) -> None:
    """All that was dropped, assumed or rescaled."""
    answer = study.ask("REGFIT", "show=Notes")
    if page.live:
        page.gap()
        # Not guarded, so that it tells of a failure too.
        page.text(answer.text, styles.ASIDE, answer.formula, lines=3)
    said = [
        *study.notes,
        *([] if page.live else filter(None, [answer.text.replace("#N/A", "blank")])),
    ]
    if said:
        page.heading("Notes")
        for note in said:
            page.text(note, styles.PROSE)


def stamp(page: Page, study: Study) -> None:
    analysis, weights = study.analysis, study.weights
    rows = study.ask("REGSTATS", "show=Observations")
    facts = {
        "Source": study.source,
        "Model": f"{study.model}, method {analysis.fit.settings.method}",
        "Options": study.options or "none",
        "Weights": weights if weights is None or isinstance(weights, str) else weights.name,
        "Confidence level": percent(analysis.options.level),
        "Rows used": f"{analysis.fit.observations:,}",
        "Made with": f"xlregress {__version__}",
    }
    if analysis.prepared.dropped and not page.live:
        facts["Rows used"] = f"{facts['Rows used']} ({analysis.prepared.dropped:,} left out)"
    page.heading("About this analysis")
    for label, fact in facts.items():
        if fact:
            page.put(page.area(), [label], styles.ASIDE)
            formula = f"FIXED({rows.formula},0)" if label == "Rows used" else ""
            page.text(fact, styles.PROSE, formula, left=1)
