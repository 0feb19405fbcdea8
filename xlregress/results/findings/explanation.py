"""Findings in plain words, made from the same figures as the tables."""

import math
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.inference.effects import Slope, slopes_at_means
from xlregress.core.inference.goodness import Goodness
from xlregress.core.model.design import Design
from xlregress.core.model.expression import Call, Variable, is_comparison, variables
from xlregress.core.model.settings import DEFAULTS
from xlregress.core.model.specification import DEGREES
from xlregress.core.model.terms import DesignColumn
from xlregress.results import thresholds
from xlregress.results.dates import DAYS_IN, dates_among, natural_period
from xlregress.results.findings import outcome_sentences
from xlregress.results.findings.checks import NOT_IN_TIME, checks
from xlregress.results.findings.codes import code_hints
from xlregress.results.findings.cures import is_yes_or_no, use_logistic
from xlregress.results.findings.equation import equation_text
from xlregress.results.findings.sentences import between, figure, significance
from xlregress.results.findings.spurious import drift_warning
from xlregress.results.findings.verdicts import Verdict
from xlregress.results.table import ResultTable
from xlregress.sheet.data.analysis import Analysis
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.messages import Function, Message, Text
from xlregress.vocabulary.phrases import count, listing

MOST_TERMS_EXPLAINED = 12
LONGEST_EQUATION = 400
_NO_GRADE = (
    "With such drift, R Square and the P-values say nothing of how closely they are related."
)


def explanation(analysis: Analysis) -> ResultTable:
    fit, level = analysis.fit, analysis.options.level
    is_linked = fit.estimate.likelihood is not None
    predictors = [v.name for v in fit.model.inputs if v.name != fit.settings.exposure]
    drift = drift_warning(analysis)
    quality = outcome_sentences.quality(fit, level) if is_linked else _quality(fit, level)
    sentences: list[Text] = [
        *filter(None, [drift]),
        *([use_logistic(fit)] if is_yes_or_no(fit) else []),
        _opening(fit),
        *_meanings(fit, level, dates_among(fit.sample.x, analysis.dataset.x)),
        *(() if is_linked else code_hints(analysis)),
        *([_NO_GRADE] if drift else quality),
        *_worries(analysis, said=(drift, use_logistic(fit))),
        f"This describes how the values go together. It does not show that changing "
        f"{listing(predictors, 3, 'or')} would change {fit.sample.y_name}.",
    ]
    return ResultTable({Field.FINDINGS: sentences}, analysis.notes)


def _opening(fit: Fit) -> str:
    rows, equation = count(fit.observations, "observation"), equation_text(fit)
    method = (
        "" if fit.settings.method == DEFAULTS.method else f" by the {fit.settings.method} method"
    )
    if equation is None or len(equation) > LONGEST_EQUATION:
        return f"{fit.sample.y_name} was fitted to {rows}{method}."
    return f"The equation fitted to {rows}{method} is {equation}."


def _meanings(fit: Fit, level: float, dates: Collection[str]) -> Iterator[Text]:
    design, limits = fit.estimate.design, fit.conf_int(level) if fit.terms else np.empty((0, 2))
    explained: set[str] = set()
    if design is None or not fit.response.is_linear_in_terms:
        rows = zip(fit.terms, fit.coefficients, limits, strict=True)
        for j, (term, value, (lower, upper)) in enumerate(rows):
            kind = "parameter" if fit.model.equation or j == 0 else "coefficient of"
            if not math.isnan(value):
                yield f"The {kind} {term} is {figure(value)}{between(lower, upper, level, '')}."
    else:
        simple = _simple_columns(design)
        explained = {
            v.name for j in simple for v in variables(*fit.model.terms[design.columns[j].term])
        }
        known = [j for j in simple if not math.isnan(fit.coefficients[j + design.intercept])]
        strongest = sorted(
            known, key=lambda j: -np.nan_to_num(abs(fit.t_stats[j + design.intercept]))
        )
        if fit.model.exponentiated == "all":
            limits = np.log(limits)
        for j in sorted(strongest[:MOST_TERMS_EXPLAINED]):
            yield _meaning(fit, design, j, limits[j + design.intercept], level, dates)
        if len(known) > MOST_TERMS_EXPLAINED:
            yield Message(
                "{fit} lists {rest} too.",
                fit=Function.FIT,
                rest=count(len(known) - MOST_TERMS_EXPLAINED, "weaker term"),
            )
    explained.add(fit.settings.exposure or "")
    rest = [v.name for v in fit.model.inputs if v.name not in explained][:MOST_TERMS_EXPLAINED]
    slopes = slopes_at_means(fit) if rest else {}
    yield from (_varying(fit, name, slopes.get(name)) for name in rest)


def _simple_columns(design: Design) -> list[int]:
    """Those whose coefficient means something alone: x, LN(x), DIFF(x), a test or a category."""
    uses = Counter(v for term in design.model.terms for v in variables(*term))

    def is_simple(column: DesignColumn) -> bool:
        factor, *others = design.model.terms[column.term]
        is_log = isinstance(factor, Call) and factor.function == "LN"
        inner = factor.arguments[0] if isinstance(factor, Call) and is_log else factor
        is_change = isinstance(factor, Call) and factor.function == "DIFF"
        has_form = isinstance(inner, Variable) or is_comparison(factor) or is_change
        return has_form and not others and all(uses[v] == 1 for v in variables(factor))

    return [j for j, column in enumerate(design.columns) if is_simple(column)]


def _meaning(
    fit: Fit, design: Design, j: int, limits: np.ndarray, level: float, dates: Collection[str]
) -> str:
    column, y, is_small_step = design.columns[j], fit.sample.y_name, False
    scale = 1.0  # units of x in the step that is told of
    values = np.array([fit.estimate.coefficients[j + design.intercept], *limits])
    if column.categories:
        name, code = column.categories[0]
        levels, baseline = design.codings[name].levels, design.codings[name].baseline
        if any(c.categories == ((name, baseline),) for c in design.columns):
            return f"For {name} {levels[code]}, the constant is {figure(values[0])}."
        subject = f"Compared with the baseline {levels[baseline]}, {name} {levels[code]}"
    elif column.name in fit.sample.x.flags or is_comparison(column.factors[0]):
        subject = f"{column.name} being TRUE"
    elif isinstance(factor := column.factors[0], Call) and factor.function == "LN":
        subject = f"A 1% rise in {variables(factor)[0].name}"
        values, is_small_step = values * 0.01, True
    elif column.name in dates:
        period = natural_period(fit.sample.x, column.name)
        subject, scale = (
            f"Each {period or 'day'} later in {column.name}",
            DAYS_IN.get(period or "", 1.0),
        )
        values = values * scale
    else:
        subject = f"Each extra unit of {column.name}"
    if fit.estimate.likelihood:
        return outcome_sentences.meaning(fit, column, subject, values, level, scale)
    values, unit = fit.response.change(values, is_small_step), fit.response.change_unit
    about = "about " if is_small_step else ""
    if not np.isfinite(values[0]):
        return f"{subject} multiplies {y} beyond any number; express it in smaller units."
    change = f"{about}{figure(abs(values[0]))}{unit} {'higher' if values[0] > 0 else 'lower'}"
    held = ", other things being equal" if len(fit.model.inputs) > 1 else ""
    text = f"{subject} goes with {y} being {change if values[0] else 'unchanged'}{held}"
    text += f"{between(values[1], values[2], level, unit)}."
    if values[1] < 0 < values[2]:
        text += " The interval holds zero, so this is not shown to differ from zero."
    return text


def _varying(fit: Fit, name: str, slope: Slope | None) -> Text:
    y = outcome_sentences.measure(fit)
    if slope is None or not 0 < abs(slope.slope) < math.inf:
        return Message(
            "How {y} changes with {x} is not one figure; {forecast} gives it at any point.",
            y=y,
            x=name,
            forecast=Function.FORECAST,
        )
    text = (
        f"How {y} changes with {name} is not constant. At the mean {name} of {figure(slope.at)}, "
        f"{y} {'rises' if slope.slope > 0 else 'falls'} by {figure(abs(slope.slope))} per unit."
    )
    design = fit.estimate.design
    powers = (
        [] if design is None else [c for c in design.chains if design.columns[c[0]].name == name]
    )
    if design and powers and DEGREES.get(fit.model.name) == 2:
        b, c = fit.coefficients[np.add(powers[0], design.intercept)]
        known = fit.sample.x.column(name)
        if known.min() < -b / (2 * c) < known.max():
            text += f" It is {'lowest' if c > 0 else 'highest'} at {figure(-b / (2 * c), 6)}."
    return text


def _share(share: float) -> str:
    if share < 0.0005:
        return "none" if share <= 0 else "under 0.1%"
    return "over 99.9%" if 0.9995 <= share < 1 else f"{figure(100 * share, 3)}%"


def _grade(good: Goodness, level: float) -> str:
    """By a figure that more terms, or a more flexible curve, cannot raise by themselves."""
    fit, share = good.fit, good.adjusted_r_squared_of_y
    if math.isnan(share):
        return "It is flexible enough to match any values, so that says nothing of the fit."
    basis = "Allowing for the number of coefficients"
    if not fit.terms:  # a smoother can leave so few degrees of freedom that adjusting is erratic
        basis = "Allowing for the curve's flexibility"
        if good.predicted_r_squared < share:
            basis, share = "Predicting each row from the others", good.predicted_r_squared
    opening = f"{basis}, it explains {_share(share)}"
    strength = thresholds.strength(math.sqrt(max(share, 0.0)))
    # The scales of fit and of strength disagree in the middle, so strength is named at the ends.
    if share < thresholds.POOR_R_SQUARE:
        is_weak = share > 0 and strength in ("weak", "negligible")
        return f"{opening}, which is a poor fit{f'; the relationship is {strength}' * is_weak}."
    if fit.f_p_value >= 1 - level:
        return f"{opening}, but there are too few rows to tell that from chance."
    if share > thresholds.GOOD_R_SQUARE:
        return f"{opening}, which is a good fit; the relationship is {strength}."
    return f"{opening}, which is a middling fit."


def _quality(fit: Fit, level: float) -> Iterator[Text]:
    good, y = Goodness(fit), fit.sample.y_name
    share = good.r_squared_of_y
    if share >= 0:
        yield f"The model explains {_share(share)} of the variation in {y}. {_grade(good, level)}"
    elif share < 0:
        yield Message(
            "The model fits worse than the plain mean of {y} would. Try others with {compare}.",
            y=y,
            compare=Function.COMPARE,
        )
    if not math.isnan(p := fit.f_p_value):
        yield significance(f"F = {figure(fit.f_stat)}", p, level)
    if math.isfinite(error := good.approximation_error):
        rule = f"{thresholds.GOOD_ERROR_PERCENT:g}-{thresholds.ACCEPTABLE_ERROR_PERCENT:g}%"
        verdict = "within" if error <= thresholds.GOOD_ERROR_PERCENT else "at the edge of"
        verdict = "above" if error > thresholds.ACCEPTABLE_ERROR_PERCENT else verdict
        judged = f"That approximation error is {verdict} the {rule} usually accepted."
        if verdict != "above" and fit.estimate.df_residual < fit.observations / 2:
            judged = "So flexible a model will miss new rows by more."
        yield f"The fitted values miss {y} by {figure(error, 3)}% on average. {judged}"


def _worries(analysis: Analysis, said: Collection[Text | None]) -> list[Text]:
    results = checks(analysis)
    problems = [check for check in results if check.verdict is Verdict.PROBLEM]
    if problems:
        return [
            Message("{check}: {advice}", check=check.name, advice=check.advice)
            for check in problems
            if check.advice not in said
        ]
    skipped = [check.advice for check in results if check.verdict is Verdict.NOT_RUN]
    if skipped == [NOT_IN_TIME]:
        return [
            Message(
                "{it} finds nothing to worry about. Independence was not tested, since nothing "
                "shows that the rows are in time order.",
                it=Function.CHECK,
            )
        ]
    if skipped:
        return [Message("Not every assumption could be checked; {it} says why.", it=Function.CHECK)]
    return [Message("{it} finds nothing to worry about.", it=Function.CHECK)]
