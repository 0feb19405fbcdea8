"""Findings on a yes or no, or a count: in odds or rate ratios, and in y's own units."""

import math
from collections.abc import Iterator

import numpy as np

from xlregress.core.fitting.fit import Fit
from xlregress.core.inference import deviance
from xlregress.core.inference.classification import classifier
from xlregress.core.model.expression import Call
from xlregress.core.model.terms import DesignColumn
from xlregress.core.numerics.arrays import Array, ratio
from xlregress.results.findings.sentences import between, figure, significance
from xlregress.results.fit.effects import marginal_effect

# Hosmer and Lemeshow's limits for the area under the ROC curve.
_DISCRIMINATION = ((0.9, "outstanding"), (0.8, "excellent"), (0.7, "acceptable"), (0.0, "poor"))


def measure(fit: Fit) -> str:
    """What the fitted values are."""
    likelihood, y = fit.estimate.likelihood, fit.sample.y_name
    return (
        f"the probability of {_event(fit)}"
        if likelihood and likelihood.distribution.is_binary
        else y
    )


def _event(fit: Fit) -> str:
    y = fit.sample.y_name
    return y if fit.settings.trials else f"{y} = {fit.settings.event or 1}"


def meaning(
    fit: Fit, column: DesignColumn, subject: str, steps: Array, level: float, units: float
) -> str:
    """`steps` are the change on the link's scale over so many `units` of x, and its limits."""
    is_binary = deviance.likelihood_of(fit).distribution.is_binary
    effect, ratios = units * marginal_effect(fit, column), np.exp(steps)
    if not np.isfinite(ratios).all():
        return f"{subject} changes {measure(fit)} beyond any number; express it in smaller units."
    way, per = "higher" if steps[0] > 0 else "lower", fit.settings.exposure
    if fit.profile.ratio:
        what = f"the odds of {_event(fit)}" if is_binary else f"the expected {fit.sample.y_name}"
        # Enough digits that a ratio near 1 does not read as 1.
        digits = 3 + min(max(-math.floor(math.log10(abs(steps[0]) or 1.0)) - 1, 0), 9)
        shown = f"{figure(ratios[0], digits)} times {what}{f' per {per}' if per else ''}"
        interval = between(ratios[1], ratios[2], level, "", digits)
    else:
        shown = f"a probit {figure(abs(steps[0]))} {way}"
        interval = between(steps[1], steps[2], level, "")
    held = ", other things being equal" if len(fit.model.terms) > 1 else ""
    text = f"{subject} goes with {shown}{held}{interval}."
    if math.isfinite(effect) and not any(isinstance(factor, Call) for factor in column.factors):
        size = (
            f"{figure(100 * abs(effect), 3)} percentage points"
            if is_binary
            else figure(abs(effect), 3)
        )
        text += f" On average, {'the probability' if is_binary else measure(fit)} is {size} {way}."
    if steps[1] < 0 < steps[2]:
        text += " The interval includes no effect at all, so none is shown."
    return text


def quality(fit: Fit, level: float) -> Iterator[str]:
    likelihood, test = deviance.likelihood_of(fit), deviance.overall_test(fit)
    if likelihood.distribution.is_binary:
        found = classifier(fit)
        auc, totals = found.auc, (found.events.sum(), found.others.sum())
        # With few events for each term, the area is high by chance alone.
        is_sure = test.p_value < 1 - level and min(totals) >= 5 * test.df
        word = next(word for least, word in _DISCRIMINATION if auc >= least)
        grade = f"which is {word}" if is_sure or word == "poor" else "but so few rows flatter that"
        yield (
            f"It tells the outcomes apart with an AUC of {auc:.2f}, where guessing gives 0.5, "
            f"{grade}. It calls {100 * found.confusion(fit.settings.cutoff).accuracy:.0f}% of them "
            f"right; always naming the commoner would get {100 * max(totals) / sum(totals):.0f}%."
        )
    elif (share := 1 - ratio(likelihood.deviance, likelihood.null_deviance)) >= 0:
        yield f"The model accounts for {figure(100 * share, 3)}% of the deviance in {measure(fit)}."
    if not math.isnan(test.p_value):
        yield significance(f"chi-square = {figure(test.value)}", test.p_value, level)
