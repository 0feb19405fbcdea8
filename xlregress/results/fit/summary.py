"""The Analysis ToolPak's SUMMARY OUTPUT, cell for cell."""

import math
from itertools import zip_longest
from typing import Any

import numpy as np

from xlregress.core.inference.goodness import Goodness
from xlregress.results.cells import Column, empty_column
from xlregress.results.fit.coefficients import scale_notes
from xlregress.results.fit.model_statistics import (
    ANOVA_HEADER,
    overall_variance,
    toolpak_statistics,
)
from xlregress.results.table import Output, figures, from_rows, toolpak_percent
from xlregress.sheet.data.analysis import Analysis

WIDTH = 9


def summary(analysis: Analysis) -> Output:
    fit = analysis.fit
    statistics = toolpak_statistics(fit) | {"Observations": fit.observations}
    variance, (header, terms) = overall_variance(fit), _terms(analysis)
    rows: list[Any] = [["SUMMARY OUTPUT"], [], ["Regression Statistics"], *statistics.items()]
    rows += [[], ["ANOVA"], ["", *ANOVA_HEADER[1:]], *variance, [], header, *terms]
    heading, lists = _lists(analysis)
    if lists:
        rows += [[], [], [], *heading]
        lists += [empty_column(fit.observations)] * (WIDTH - len(lists))
    further = [figures(statistics), from_rows(header, terms), from_rows(ANOVA_HEADER, variance)]
    columns, notes = list(zip_longest(*rows, fillvalue="")), analysis.notes + scale_notes(fit)
    return Output((), columns, notes, further=further, continued=lists)


def _terms(analysis: Analysis) -> tuple[list[str], list[Any]]:
    fit, level = analysis.fit, analysis.options.level
    chosen = toolpak_percent(level)
    header = ["", "Coefficients", "Standard Error", "t Stat", "P-value", "Lower 95%", "Upper 95%"]
    names = fit.terms
    if not analysis.dataset.x.labelled:
        numbered = {n: f"X Variable {j}" for j, n in enumerate(analysis.dataset.given_names, 1)}
        names = [numbered.get(name, name) for name in names]
    tests = (fit.coefficients, fit.std_errors, fit.t_stats, fit.p_values)
    rows: list[Any] = list(
        zip(names, *tests, *fit.conf_int().T, *fit.conf_int(level).T, strict=True)
    )
    if not fit.settings.intercept:
        rows.insert(0, ("Intercept", 0.0, *[math.nan] * (WIDTH - 2)))
    return [*header, f"Lower {chosen}", f"Upper {chosen}"], rows


def _lists(analysis: Analysis) -> tuple[list[Any], list[Column]]:
    """The heading rows and the columns of RESIDUAL OUTPUT and PROBABILITY OUTPUT."""
    fit, options = analysis.fit, analysis.options
    name = fit.sample.y_name if analysis.dataset.y.labelled else "Y"
    title: list[str] = []
    header: list[str] = []
    columns: list[Column] = []
    if options.residuals:
        title += ["RESIDUAL OUTPUT", "", "", "", ""]
        header += ["Observation", f"Predicted {name}", "Residuals", "Standard Residuals", ""]
        weights = 1.0 if fit.sample.weights is None else fit.sample.weights
        standard = fit.residuals * np.sqrt(weights) / Goodness(fit).regression_sigma
        columns += [fit.sample.positions + 1, fit.fitted, fit.residuals, standard]
        columns.append(empty_column(fit.observations))
    if options.probability:
        title.append("PROBABILITY OUTPUT")
        header += ["Percentile", name]
        percentiles = 100 * (np.arange(fit.observations) + 0.5) / fit.observations
        columns += [percentiles, np.sort(fit.sample.y)]
    return [title, [], header], columns
