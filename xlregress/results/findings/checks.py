"""Whether a fit can be trusted: a verdict on each assumption, and what to do next."""

import math
from collections.abc import Callable
from enum import Enum
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.inference.diagnostics import Diagnosis, Residuals
from xlregress.core.inference.effects import collinearity
from xlregress.core.inference.influence import Influence, chance_of_distance, influence
from xlregress.core.numerics.distributions import t_two_sided
from xlregress.results import thresholds
from xlregress.results.table import ResultTable, from_rows
from xlregress.sheet.data.analysis import Analysis
from xlregress.vocabulary.errors import NumericalError
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.messages import Function, Message, Text

_COLUMNS = (
    Field.CHECK, Field.TEST, Field.CHECK_STATISTIC, Field.P_VALUE, Field.VERDICT, Field.ADVICE,
)  # fmt: skip
_FINE = "No sign of a problem."
_TOO_SMALL = "Detectable in so large a sample, but too small to matter."


class Verdict(Enum):
    OK = "OK"
    MINOR = "Minor"
    HANDLED = "Handled"
    PROBLEM = "Problem"
    NOT_RUN = "Not run"


class Check(NamedTuple):
    name: Field
    test: str
    statistic: float
    p_value: float
    verdict: Verdict
    advice: Text


class _Outcome(NamedTuple):
    verdict: Verdict
    advice: Text
    statistic: float = math.nan
    p_value: float = math.nan


class _Evidence:
    """A fit, with what several checks need of it, each worked out once."""

    def __init__(self, analysis: Analysis) -> None:
        self.fit, self.alpha = analysis.fit, 1 - analysis.options.level

    @cached_property
    def residuals(self) -> Residuals:
        return Residuals(self.fit)

    @cached_property
    def influence(self) -> Influence:
        return influence(self.fit)

    def judge(self, fires: bool, is_small: bool, advice: Text, *figures: float) -> _Outcome:
        if not fires:
            return _Outcome(Verdict.OK, _FINE, *figures)
        if is_small and self.fit.observations >= thresholds.LARGE_SAMPLE:
            return _Outcome(Verdict.MINOR, _TOO_SMALL, *figures)
        return _Outcome(Verdict.PROBLEM, advice, *figures)


def check_table(analysis: Analysis) -> ResultTable:
    return from_rows(_COLUMNS, checks(analysis), analysis.notes)


def checks(analysis: Analysis) -> list[Check]:
    """Those that the method declares."""
    evidence, results = _Evidence(analysis), []
    for name in analysis.fit.profile.checks:
        test, run, needs_scatter = _TESTS[name]
        obstacle = _obstacle(analysis.fit, name, needs_scatter)
        verdict, advice, *figures = (
            _Outcome(Verdict.NOT_RUN, obstacle) if obstacle else run(evidence)
        )
        results.append(Check(name, test, figures[0], figures[1], verdict, advice))
    return results


def _obstacle(fit: Fit, name: Field, needs_scatter: bool) -> Text | None:
    if name in fit.profile.checks_not_run:
        return f"This tests least squares. Remove method={fit.settings.method} to run it."
    if needs_scatter and fit.estimate.df_residual < 2:
        return Message(
            "There are too few rows to test this. {planner} says how many to collect.",
            planner=Function.SAMPLESIZE,
        )
    if needs_scatter and fit.is_perfect:
        return Message("The fit is perfect, so {rows} has no scatter to test.", rows=Function.RESID)
    return None


def _not_run(reason: str) -> _Outcome:
    advice = Message("{reason} See {rows}.", reason=reason, rows=Function.RESID)
    return _Outcome(Verdict.NOT_RUN, advice)


def _assumption(
    test: Callable[[Residuals], Diagnosis | None],
    minor: float,
    advice: Text,
    allowed_by: tuple[str, ...],
    evidence: _Evidence,
) -> _Outcome:
    """`allowed_by` are the kinds of standard error under which a departure is harmless."""
    found, se = test(evidence.residuals), evidence.fit.settings.se
    if found is None:
        return _not_run("The data has too few distinct values to test this.")
    outcome = evidence.judge(
        found.p_value < evidence.alpha, found.size < minor, advice, found.statistic, found.p_value
    )
    if outcome.verdict is Verdict.PROBLEM and se in allowed_by:
        advice = f"Present, but se={se} allows for it in the tests."
        return outcome._replace(verdict=Verdict.HANDLED, advice=advice)
    return outcome


def _outliers(evidence: _Evidence) -> _Outcome:
    fit, measures = evidence.fit, evidence.influence
    sizes = np.abs(measures.studentized)
    if np.isnan(sizes).all():
        return _not_run("This fit has no studentized residuals.")
    row = int(np.nanargmax(sizes))
    # Bonferroni's correction, for having picked the largest.
    p_value = min(float(t_two_sided(sizes[row], fit.estimate.df_residual - 1)) * len(sizes), 1.0)
    advice = Message(
        "{row} lies far from the rest. Check it in {rows}; if it is right, add the option "
        "method=huber.",
        row=fit.sample.place(row),
        rows=Function.RESID,
    )
    is_small = measures.cooks_distance[row] < thresholds.MINOR_COOKS_DISTANCE
    fires = p_value < evidence.alpha
    return evidence.judge(fires, is_small, advice, measures.studentized[row], p_value)


def _influence(evidence: _Evidence) -> _Outcome:
    fit, measures = evidence.fit, evidence.influence
    if np.isnan(measures.cooks_distance).all():
        return _not_run("This fit has no leverages.")
    row = int(np.nanargmax(measures.cooks_distance))
    distance = float(measures.cooks_distance[row])
    advice = Message(
        "{row} alone moves the fit a lot. Check it in {rows}, and see whether {fit} says the same "
        "with its weight set to 0.",
        row=fit.sample.place(row),
        rows=Function.RESID,
        fit=Function.FIT,
    )
    # Among seven sound rows, one passes the usual limit of 1 about three times in ten.
    p_value = chance_of_distance(fit, measures.leverage, distance)
    is_rare = p_value < evidence.alpha
    limit = thresholds.HIGH_COOKS_DISTANCE if is_rare else thresholds.EXTREME_COOKS_DISTANCE
    return evidence.judge(distance > limit, False, advice, distance, p_value)


def _collinearity(evidence: _Evidence) -> _Outcome:
    try:
        inflations = collinearity(evidence.fit)
    except NumericalError:
        advice = Message("There are too few rows for this. {r} shows the pairs.", r=Function.CORREL)
        return _Outcome(Verdict.NOT_RUN, advice)
    if not inflations:
        return _Outcome(Verdict.OK, "One predictor cannot be collinear.", 1.0)
    name = max(inflations, key=inflations.__getitem__)
    advice = Message(
        "{name} largely repeats other predictors, so their separate effects are unsure. Choose "
        "among them with {select}, or add the option method=ridge.",
        name=name,
        select=Function.SELECT,
    )
    fires = inflations[name] > thresholds.HIGH_INFLATION
    return evidence.judge(fires, False, advice, inflations[name])


def _sample_size(evidence: _Evidence) -> _Outcome:
    per_predictor = evidence.fit.observations / max(evidence.fit.estimate.df_model, 1)
    advice = Message(
        "There are fewer than {least} rows for each predictor, so the estimates are loose. "
        "{planner} says how many to collect.",
        least=thresholds.ROWS_PER_PREDICTOR,
        planner=Function.SAMPLESIZE,
    )
    fires = per_predictor < thresholds.ROWS_PER_PREDICTOR
    return evidence.judge(fires, False, advice, per_predictor)


class _Test(NamedTuple):
    name: str
    run: Callable[[_Evidence], _Outcome]
    needs_scatter: bool = True


_CURVED = Message(
    'The residuals curve. Compare shapes with {compare}, or try the model "quadratic".',
    compare=Function.COMPARE,
)
_UNEVEN = "The scatter changes with x, so p-values mislead. Add the option se=HC3, or give weights."
_AUTOCORRELATED = Message(
    "Neighbouring rows err alike. If they are in time order, add the option se=newey-west or "
    "method=ar1. If they are sorted by x, try a curve from {compare}; if by y, ignore this.",
    compare=Function.COMPARE,
)
_NOT_NORMAL = (
    "The residuals are not normal, so limits for single forecasts are rough. Try the model "
    '"exponential" or "power", or the option method=huber.'
)
_SERIAL = ("newey-west", "cluster")
_TESTS = {
    Field.LINEARITY: _Test(
        "Ramsey RESET",
        partial(_assumption, Residuals.reset, thresholds.MINOR_CURVATURE, _CURVED, ()),
    ),
    Field.CONSTANT_VARIANCE: _Test(
        "Breusch-Pagan (Koenker)",
        partial(
            _assumption,
            Residuals.breusch_pagan,
            thresholds.MINOR_VARIANCE_CHANGE,
            _UNEVEN,
            ("HC0", "HC1", "HC2", "HC3", *_SERIAL),
        ),
    ),
    Field.INDEPENDENCE: _Test(
        "Breusch-Godfrey",
        partial(
            _assumption,
            Residuals.breusch_godfrey,
            thresholds.MINOR_AUTOCORRELATION,
            _AUTOCORRELATED,
            _SERIAL,
        ),
    ),
    Field.NORMALITY: _Test(
        "Shapiro-Wilk",
        partial(
            _assumption, Residuals.shapiro_wilk, thresholds.MINOR_NON_NORMALITY, _NOT_NORMAL, ()
        ),
    ),
    Field.COLLINEARITY: _Test("Largest VIF", _collinearity, needs_scatter=False),
    Field.OUTLIERS: _Test("Largest studentized residual", _outliers),
    Field.INFLUENCE: _Test("Largest Cook's D", _influence),
    Field.SAMPLE_SIZE: _Test("Rows per predictor", _sample_size, needs_scatter=False),
}
