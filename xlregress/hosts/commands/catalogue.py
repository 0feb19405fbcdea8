"""Each command, declared once for the ribbon, the menu and the help."""

from collections.abc import Callable
from typing import NamedTuple

from xlregress.hosts.commands import analyses, suggestions
from xlregress.hosts.commands.picks import Request
from xlregress.hosts.commands.suggestions import Region
from xlregress.workbooks import TEMPLATES, Book


class Command(NamedTuple):
    """A command that asks for ranges and adds sheets."""

    label: str
    tip: str
    prompts: tuple[str, ...]
    suggest: Callable[[Region], list[list[int]]]  # the columns for each prompt
    build: Callable[[Request], Book]
    settings: tuple[str, ...] = ("model", "level", "zero", "live", "options")  # those it heeds


class Tool(NamedTuple):
    label: str
    tip: str


_Y = "y, the values to explain: one column, with its header"
_XS = "x, the predictors: one or more columns, with their headers"
_NO_MODEL = ("level", "live", "options")

ANALYSES = {
    "regression": Command(
        "Regression",
        "A full report: findings in plain words, coefficients, charts, checks and residuals.",
        (_Y, _XS),
        suggestions.y_and_the_rest,
        analyses.regression,
    ),
    "curves": Command(
        "Compare Curves",
        "Ranks six curves on the same data, and draws them side by side.",
        (_Y, "x, the predictor, with its header"),
        suggestions.y_and_one_x,
        analyses.curves,
    ),
    "correlation": Command(
        "Correlation",
        "A coloured correlation matrix, and a test of each pair.",
        ("Two or more columns, with their headers",),
        suggestions.every_column,
        analyses.correlation,
        _NO_MODEL,
    ),
    "describe": Command(
        "Descriptive Statistics",
        "The mean, median, spread and shape of each column.",
        ("One or more columns, with their headers",),
        suggestions.every_column,
        analyses.descriptive,
        _NO_MODEL,
    ),
    "ftest": Command(
        "F-Test",
        "Whether two samples have the same variance. Regression gives the F test of an equation.",
        ("The first sample: one column", "The second sample: one column"),
        suggestions.y_and_one_x,
        analyses.variances,
        _NO_MODEL,
    ),
    "forecast": Command(
        "Forecast",
        "Forecasts with limits, for the rows that have x but no y and for any x that you type.",
        (_Y, _XS),
        suggestions.y_and_the_rest,
        analyses.forecast,
    ),
    "ahead": Command(
        "Forecast Ahead",
        "The next months, quarters or days of a series on one page: trend, season and limits.",
        (
            "y, the values to forecast: one column, with its header",
            "The dates, and any predictors such as a promotion flag, with their headers",
        ),
        suggestions.y_after_the_dates,
        analyses.series_forecast,
        _NO_MODEL,
    ),
    "scale": Command(
        "Regression Scale",
        "Norms of y at each x, such as weight for height, and each individual against them.",
        (_Y, "x, such as height: one column, with its header"),
        suggestions.y_and_one_x,
        analyses.regression_scale,
    ),
}
NEW_FROM_TEMPLATE = Tool(
    "New from Template", "A new workbook with a worked example, to paste your own data into."
)
TEMPLATE_TOOLS = {
    name: Tool(name.replace("_", " ").title(), f"{entry.purpose[0].upper()}{entry.purpose[1:]}.")
    for name, entry in TEMPLATES.items()
}
TOOLS = {
    "freeze": Tool(
        "Freeze Values",
        "Opens a copy of this workbook with values in place of xlregress's formulas, to send to "
        "someone without the add-in. This workbook stays as it is.",
    ),
    "repair": Tool(
        "Repair Formulas",
        "Connects xlregress's formulas to this computer's add-in, in a workbook made elsewhere.",
    ),
    "selftest": Tool(
        "Self-Test",
        "Tries the add-in on a scratch workbook, and shows the versions to quote in a bug report.",
    ),
    "help": Tool("Help", "Opens a list of the commands and functions, with examples."),
}
SETTINGS = {
    "model": Tool("Model", "Choose one, or type terms such as Price + LN(Ads), or an equation."),
    "level": Tool("Confidence", "The confidence level of every test and limit."),
    "options": Tool("Options", "Any further options, such as se=HC3; method=huber."),
    "zero": Tool("Constant is zero", "Fits through the origin, with no intercept."),
    "live": Tool(
        "Live formulas",
        "Results follow edits to your data. Untick it for values, which need no add-in.",
    ),
}
