"""Generalised linear models: for a yes or no, and for counts."""

from functools import partial

from xlregress.core.fitting.distribution import Distribution, Logit, Poisson, Probit
from xlregress.core.fitting.method import Method, Profile
from xlregress.core.methods.generalised.estimation import maximum_likelihood
from xlregress.core.methods.generalised.response import LinkedResponse
from xlregress.vocabulary.fields import Field

_SUMMARY = (
    Field.OBSERVATIONS, Field.ROWS_DROPPED, Field.DEVIANCE, Field.NULL_DEVIANCE,
    Field.LOG_LIKELIHOOD, Field.AIC, Field.BIC, Field.MCFADDEN, Field.CHI_SQUARE, Field.P_VALUE,
)  # fmt: skip
_HEADLINE = (Field.OBSERVATIONS, Field.MCFADDEN, Field.CHI_SQUARE, Field.P_VALUE, Field.AIC)
_CLASSIFYING = (Field.AUC, Field.ACCURACY, Field.SENSITIVITY, Field.SPECIFICITY)
_CHECKS = (
    Field.LINEARITY,
    Field.DISPERSION,
    Field.COLLINEARITY,
    Field.INFLUENCE,
    Field.SAMPLE_SIZE,
)
_ROBUST = {"se", "lags", "cluster"}


def _method(
    distribution: Distribution,
    ratio: Field | None,
    own: tuple[Field, ...],
    *,
    firth: bool = False,
    with_theta: bool = False,
) -> Method:
    options = {"event", "trials", "cutoff"} if distribution.is_binary else {"exposure"}
    return Method(
        partial(maximum_likelihood, distribution, firth=firth, with_theta=with_theta),
        frozenset({"weights", *options, *(() if firth else _ROBUST)}),
        Profile(
            Field.Z_STAT,
            summary=_SUMMARY + own,
            headline=_HEADLINE + own[:2],
            checks=_CHECKS,
            checks_not_run=frozenset(),
            has_likelihood=not firth,
            ratio=ratio,
            distribution=distribution,
        ),
        partial(LinkedResponse, distribution),
    )


METHODS = {
    "logistic": _method(Logit(), Field.ODDS_RATIO, _CLASSIFYING),
    "probit": _method(Probit(), None, _CLASSIFYING),
    "firth": _method(Logit(), Field.ODDS_RATIO, _CLASSIFYING, firth=True),
    "poisson": _method(Poisson(), Field.RATE_RATIO, (Field.DISPERSION,)),
    "negative-binomial": _method(Poisson(), Field.RATE_RATIO, (Field.THETA,), with_theta=True),
}
