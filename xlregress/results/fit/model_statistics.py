"""Tables about the model as a whole: its statistics, Fisher's test and the analysis of variance."""

import math
from typing import Any

from xlregress.core.fitting.fit import Fit
from xlregress.core.inference import anova
from xlregress.core.inference.goodness import Goodness
from xlregress.core.numerics.arrays import ratio
from xlregress.core.numerics.distributions import f_critical, t_critical
from xlregress.results.table import Output, figures, from_rows
from xlregress.sheet.data.analysis import Analysis

ANOVA_HEADER = ("Source", "df", "SS", "MS", "F", "Significance F")


def statistics(analysis: Analysis) -> Output:
    fit, good = analysis.fit, Goodness(analysis.fit)
    aic, aicc, bic = good.criteria
    values = {
        "Observations": fit.observations,
        "Rows dropped": analysis.prepared.dropped,
        **toolpak_statistics(fit),
        "F": fit.f_stat,
        "Significance F": fit.f_p_value,
        "R Square of y": good.r_squared_of_y,
        "Correlation index": good.correlation_index,
        "Regression sigma": good.regression_sigma,
        "Approximation error %": good.approximation_error,
        "Predicted R Square": good.predicted_r_squared,
        "AIC": aic,
        "AICc": aicc,
        "BIC": bic,
        "Durbin-Watson": good.durbin_watson,
        "t critical": t_critical(analysis.options.level, fit.df_tests),
    }
    notes = analysis.notes + _scale_notes(fit)
    if not fit.settings.intercept and fit.r_squared >= 0:
        notes += (
            "With no intercept, R Square is measured about 0; R Square of y, about the mean.",
        )
    further = {"df regression": fit.estimate.df_model, "df residual": fit.estimate.df_residual}
    return figures(values, notes, further=[figures(further | dict(fit.estimate.extras or {}))])


def toolpak_statistics(fit: Fit) -> dict[str, float]:
    return {
        "Multiple R": math.sqrt(fit.r_squared) if fit.r_squared >= 0 else math.nan,
        "R Square": fit.r_squared,
        "Adjusted R Square": fit.adj_r_squared,
        "Standard Error": fit.estimate.sigma,
    }


def fisher_test(analysis: Analysis, smaller: Fit | None) -> Output:
    fit, level, notes = analysis.fit, analysis.options.level, analysis.notes
    if smaller is None:
        test = anova.FTest(fit.f_stat, fit.estimate.df_model, fit.df_tests)
        textbook = Goodness(fit).f_from_correlation_index
    else:
        test, textbook = anova.nested_test(fit, smaller), math.nan
        notes += (f'This tests what the model adds to "{smaller.model.name}".',)
    values = {
        "F": test.f,
        "F critical": f_critical(level, test.df, test.df_error),
        "P-value": test.p_value,
        "df regression": test.df,
        "df residual": test.df_error,
        "Significant": math.nan if math.isnan(test.p_value) else test.p_value < 1 - level,
        "F from correlation index": textbook,
    }
    return figures(values, notes + _scale_notes(fit))


def analysis_of_variance(analysis: Analysis) -> Output:
    fit = analysis.fit
    rows, notes = overall_variance(fit), analysis.notes + _scale_notes(fit)
    rows += [_test_row(name, test) for name, test in anova.term_tests(fit).items()]
    repeats = anova.lack_of_fit(fit)
    if repeats is not None:
        test, pure = repeats
        rows.append(_test_row("Lack of fit", test))
        rows.append(("Pure error", test.df_error, pure, pure / test.df_error, "", ""))
    return from_rows(ANOVA_HEADER, rows, notes)


def overall_variance(fit: Fit) -> list[tuple[Any, ...]]:
    estimate = fit.estimate
    explained = estimate.explained_norm * estimate.explained_norm
    left = estimate.residual_norm * estimate.residual_norm
    return [
        _test_row(
            "Regression", anova.FTest(fit.f_stat, estimate.df_model, fit.df_tests, explained)
        ),
        ("Residual", estimate.df_residual, left, ratio(left, estimate.df_residual), "", ""),
        ("Total", estimate.df_model + estimate.df_residual, explained + left, "", "", ""),
    ]


def _test_row(name: str, test: anova.FTest) -> tuple[Any, ...]:
    return name, test.df, test.squares, ratio(test.squares, test.df), test.f, test.p_value


def _scale_notes(fit: Fit) -> tuple[str, ...]:
    if not fit.log_scale:
        return ()
    return (
        f"The model was fitted on LN({fit.sample.y_name}): R Square, Standard Error, sums of "
        "squares and F are on that log scale.",
    )
