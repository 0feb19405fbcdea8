"""Whether a fit can be trusted: a verdict on each assumption, and what to do next."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.inference.diagnostics import Diagnosis, Residuals
from xlregress.core.inference.effects import collinearity
from xlregress.core.inference.influence import Influence, chance_of_distance, influence
from xlregress.core.numerics.distributions import t_two_sided
from xlregress.results import thresholds
from xlregress.results.table import Output, from_rows
from xlregress.sheet.data.analysis import Analysis
from xlregress.vocabulary.errors import NumericalError

OK, MINOR, HANDLED, PROBLEM, NOT_RUN = "OK", "Minor", "Handled", "Problem", "Not run"
_FINE = "No sign of a problem."
_TOO_SMALL = "Detectable in so large a sample, but too small to matter."


class Check(NamedTuple):
    name: str
    test: str
    statistic: float = math.nan
    p_value: float = math.nan
    verdict: str = NOT_RUN
    advice: str = ""


class _Assumption(NamedTuple):
    name: str
    test: str
    run: Callable[[Residuals], Diagnosis | None]
    minor: float
    advice: str
    allowed_by: tuple[str, ...] = ()  # the `se` that make it harmless


_ASSUMPTIONS = (
    _Assumption(
        "Linearity", "Ramsey RESET", Residuals.reset, thresholds.MINOR_CURVATURE,
        'The residuals curve. Compare shapes with REGCOMPARE, or try the model "quadratic".',
    ),
    _Assumption(
        "Constant variance", "Breusch-Pagan (Koenker)", Residuals.breusch_pagan,
        thresholds.MINOR_VARIANCE_CHANGE,
        "The scatter changes with x, so p-values mislead. Add the option se=HC3, or give weights.",
        ("HC0", "HC1", "HC2", "HC3", "newey-west", "cluster"),
    ),
    _Assumption(
        "Independence", "Breusch-Godfrey", Residuals.breusch_godfrey,
        thresholds.MINOR_AUTOCORRELATION,
        "Neighbouring rows err alike. If they are in time order, add the option se=newey-west or "
        "method=ar1. If they are sorted by x, try a curve from REGCOMPARE; if by y, ignore this.",
        ("newey-west", "cluster"),
    ),
    _Assumption(
        "Normality", "Shapiro-Wilk", Residuals.shapiro_wilk, thresholds.MINOR_NON_NORMALITY,
        "The residuals are not normal, so limits for single forecasts are rough. Try the model "
        '"exponential" or "power", or the option method=huber.',
    ),
)  # fmt: skip


def check_table(analysis: Analysis) -> Output:
    header = ("Check", "Test", "Statistic", "P-value", "Verdict", "Advice")
    return from_rows(header, checks(analysis), analysis.notes)


def checks(analysis: Analysis) -> list[Check]:
    fit, alpha = analysis.fit, 1 - analysis.options.level
    outliers, pull = (
        Check("Outliers", "Largest studentized residual"),
        Check("Influence", "Largest Cook's D"),
    )
    obstacle = _obstacle(fit)
    if obstacle:
        tested = [Check(a.name, a.test, advice=obstacle) for a in _ASSUMPTIONS]
        unusual = [check._replace(advice=obstacle) for check in (outliers, pull)]
    else:
        residuals, measures = Residuals(fit), influence(fit)
        tested = [_assumption(a, residuals, alpha) for a in _ASSUMPTIONS]
        unusual = [
            _outliers(outliers, fit, measures, alpha),
            _influence(pull, fit, measures, alpha),
        ]
    return [*tested, _collinearity(fit), *unusual, _sample_size(fit)]


def _obstacle(fit: Fit) -> str | None:
    if fit.settings.method not in ("ols", "nonlinear"):
        return f"This tests least squares. Remove method={fit.settings.method} to run it."
    if fit.estimate.df_residual < 2:
        return "There are too few rows to test this. REGSAMPLESIZE says how many to collect."
    return "The fit is perfect, so REGRESID has no scatter to test." if fit.is_perfect else None


def _assumption(assumption: _Assumption, residuals: Residuals, alpha: float) -> Check:
    check, fit = Check(assumption.name, assumption.test), residuals.fit
    found = assumption.run(residuals)
    if found is None:
        return check._replace(
            advice="The data has too few distinct values to test this. See REGRESID."
        )
    verdict, advice = _judge(
        fit, found.p_value < alpha, found.size < assumption.minor, assumption.advice
    )
    if verdict == PROBLEM and fit.settings.se in assumption.allowed_by:
        verdict, advice = HANDLED, f"Present, but se={fit.settings.se} allows for it in the tests."
    return Check(check.name, check.test, found.statistic, found.p_value, verdict, advice)


def _judge(fit: Fit, fires: bool, is_small: bool, advice: str) -> tuple[str, str]:
    if not fires:
        return OK, _FINE
    large = fit.observations >= thresholds.LARGE_SAMPLE
    return (MINOR, _TOO_SMALL) if large and is_small else (PROBLEM, advice)


def _outliers(check: Check, fit: Fit, measures: Influence, alpha: float) -> Check:
    sizes = np.abs(measures.studentized)
    if np.isnan(sizes).all():
        return check._replace(advice="This fit has no studentized residuals. See REGRESID.")
    row = int(np.nanargmax(sizes))
    # Bonferroni's correction, for having picked the largest.
    p_value = min(float(t_two_sided(sizes[row], fit.estimate.df_residual - 1)) * len(sizes), 1.0)
    advice = (
        f"{fit.sample.place(row).capitalize()} lies far from the rest. Check it in REGRESID; if it "
        "is right, add the option method=huber."
    )
    is_small = measures.cooks_distance[row] < thresholds.MINOR_COOKS_DISTANCE
    verdict = _judge(fit, p_value < alpha, is_small, advice)
    return Check(check.name, check.test, measures.studentized[row], p_value, *verdict)


def _influence(check: Check, fit: Fit, measures: Influence, alpha: float) -> Check:
    if np.isnan(measures.cooks_distance).all():
        return check._replace(advice="This fit has no leverages. See REGRESID.")
    row = int(np.nanargmax(measures.cooks_distance))
    distance = float(measures.cooks_distance[row])
    advice = (
        f"{fit.sample.place(row).capitalize()} alone moves the fit a lot. Check it in REGRESID, "
        "and see whether REGFIT says the same with its weight set to 0."
    )
    # Among seven sound rows, one passes the usual limit of 1 about three times in ten.
    p_value = chance_of_distance(fit, measures.leverage, distance)
    limit = thresholds.HIGH_COOKS_DISTANCE if p_value < alpha else thresholds.EXTREME_COOKS_DISTANCE
    return Check(
        check.name, check.test, distance, p_value, *_judge(fit, distance > limit, False, advice)
    )


def _collinearity(fit: Fit) -> Check:
    check = Check("Collinearity", "Largest VIF")
    try:
        inflations = collinearity(fit)
    except NumericalError:
        return check._replace(advice="There are too few rows for this. REGCORREL shows the pairs.")
    if not inflations:
        return check._replace(
            statistic=1.0, verdict=OK, advice="One predictor cannot be collinear."
        )
    name = max(inflations, key=inflations.__getitem__)
    advice = (
        f"{name} largely repeats other predictors, so their separate effects are unsure. Choose "
        "among them with REGSELECT, or add the option method=ridge."
    )
    verdict = _judge(fit, inflations[name] > thresholds.HIGH_INFLATION, False, advice)
    return Check(check.name, check.test, inflations[name], math.nan, *verdict)


def _sample_size(fit: Fit) -> Check:
    per_predictor = fit.observations / max(fit.estimate.df_model, 1)
    advice = (
        f"There are fewer than {thresholds.ROWS_PER_PREDICTOR} rows for each predictor, so the "
        "estimates are loose. REGSAMPLESIZE says how many to collect."
    )
    verdict = _judge(fit, per_predictor < thresholds.ROWS_PER_PREDICTOR, False, advice)
    return Check("Sample size", "Rows per predictor", per_predictor, math.nan, *verdict)
