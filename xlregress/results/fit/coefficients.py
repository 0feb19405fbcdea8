"""The table of terms."""

import math

from xlregress.core.fitting.fit import Fit
from xlregress.results.table import Output, percent
from xlregress.sheet.data.analysis import Analysis


def coefficients(analysis: Analysis) -> Output:
    fit, level = analysis.fit, analysis.options.level
    limits, at = fit.conf_int(level).T, percent(level)
    return Output(
        (
            "Term",
            "Coefficient",
            "Standard Error",
            "t Stat",
            "P-value",
            f"Lower {at}",
            f"Upper {at}",
        ),
        (fit.terms, fit.coefficients, fit.std_errors, fit.t_stats, fit.p_values, *limits),
        analysis.notes + scale_notes(fit),
    )


def scale_notes(fit: Fit) -> tuple[str, ...]:
    if not fit.log_scale:
        return ()
    on_logs = f"The model was fitted on LN({fit.sample.y_name})"
    if fit.model.exponentiated == "none":
        return (f"{on_logs}, so the coefficients and tests are on the log scale.",)
    notes = (
        f"{on_logs}: coefficients and limits are those of the curve itself, while standard errors "
        "and tests are on the log scale.",
    )
    if fit.terms and math.isnan(fit.coefficients[0]):
        return (
            *notes,
            f"a is EXP({fit.estimate.coefficients[0]:.10g}), beyond what a cell can hold. "
            "Forecasts are not affected; to see a, count x from a nearer origin.",
        )
    return notes
