"""A fit as text, laid out as R's summary of a linear model."""

import math
from collections.abc import Sequence

import numpy as np

from xlregress.core.fitting.fit import Fit

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


def summary_text(fit: Fit, notes: Sequence[str]) -> str:
    estimate = fit.estimate
    quartiles = np.quantile(fit.residuals, [0, 0.25, 0.5, 0.75, 1]).tolist()
    lines = [
        f"Regression of {fit.sample.y_name}: {fit.model.name}, method {fit.settings.method}, "
        f"{fit.observations:,} observations",
        "",
        "Residuals:",
        *_aligned([["", "Min", "1Q", "Median", "3Q", "Max"], ["", *map(_figure, quartiles)]]),
    ]
    if fit.terms:
        lines += ["", "Coefficients:", *_coefficient_lines(fit), "---"]
        lines.append("Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1")
    lines += [
        "",
        f"Residual standard error: {_figure(estimate.sigma)} on {estimate.df_residual:.7g} "
        "degrees of freedom",
        f"Multiple R-squared: {_figure(fit.r_squared)},  "
        f"Adjusted R-squared: {_figure(fit.adj_r_squared)}",
        f"F-statistic: {_figure(fit.f_stat)} on {estimate.df_model:.7g} and {fit.df_tests:.7g} DF,"
        f"  p-value: {_figure(fit.f_p_value)}",
    ]
    return "\n".join([*lines, *(f"Note: {note}" for note in notes)])


def _coefficient_lines(fit: Fit) -> list[str]:
    rows = [["", "Estimate", "Std. Error", "t value", "Pr(>|t|)"]]
    figures = zip(
        fit.terms, fit.coefficients, fit.std_errors, fit.t_stats, fit.p_values, strict=True
    )
    rows += [[term, _figure(b, 6), *map(_figure, rest)] for term, b, *rest in figures]
    stars = ["", *(next((s for limit, s in _STARS if p < limit), "") for p in fit.p_values)]
    return [f"{line} {mark}".rstrip() for line, mark in zip(_aligned(rows), stars, strict=True)]


def _figure(value: float, digits: int = 4) -> str:
    return f"{value:.{digits}g}" if math.isfinite(value) else "NA"


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
