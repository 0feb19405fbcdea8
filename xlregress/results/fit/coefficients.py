"""The table of terms."""

import math

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.fitting.response import Topic
from xlregress.results.table import ResultColumn, ResultTable
from xlregress.sheet.data.analysis import Analysis
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Text


def coefficients(analysis: Analysis) -> ResultTable:
    fit, level = analysis.fit, analysis.options.level
    lower, upper = fit.conf_int(level).T
    columns: dict[Key, ResultColumn] = {
        Field.TERM: fit.terms,
        Field.COEFFICIENT: fit.coefficients,
        Field.STANDARD_ERROR: fit.std_errors,
        fit.profile.statistic: fit.t_stats,
        Field.P_VALUE: fit.p_values,
        Field.LOWER: lower,
        Field.UPPER: upper,
    }
    if fit.profile.ratio:
        columns[fit.profile.ratio] = np.exp(fit.coefficients)
        columns[Field.RATIO_LOWER], columns[Field.RATIO_UPPER] = np.exp([lower, upper])
    return ResultTable(columns, analysis.notes + scale_notes(fit), level, named_rows=True)


def scale_notes(fit: Fit) -> tuple[Text, ...]:
    notes, estimated = fit.response.caveats(Topic.COEFFICIENTS), fit.estimate.coefficients
    has_a = fit.terms and fit.settings.intercept
    if has_a and math.isnan(fit.coefficients[0]) and not math.isnan(estimated[0]):
        notes += (
            f"a is EXP({estimated[0]:.10g}), beyond what a cell can hold. Forecasts are not "
            "affected; to see a, count x from a nearer origin.",
        )
    return notes
