"""What the data support: whether there is a season, and how errors carry forward."""

from dataclasses import dataclass

import numpy as np

from xlregress.core.forecasting.history import History
from xlregress.core.forecasting.smoothing import ErrorForms, Smoother, error_forms
from xlregress.core.numerics.arrays import Array, row_blocks

FORMS_KEPT = 12
# A season is kept when it raises the log likelihood by this much. Noise seldom does.
SEASON_EVIDENCE = 2.5
# The prior variance of the k-th harmonic falls as k to one of these powers: 0 allows any pattern,
# and 2 expects a smooth one.
SMOOTHNESS = np.array([0.0, 2.0])
# The first harmonic's prior variance, in units of the one-step variance.
SEASON_VARIANCES = np.geomspace(1e-4, 1e14, 55)
# This much per row is added to a standardised sum of squares, which an exact fit would otherwise
# leave at zero or, by rounding, below it.
LEAST_VARIANCE = 1e-11
# No stable filter gives a standardised column a mean square as large as this.
EXPLODED = 1e3
BLOCK_CELLS = 500_000


@dataclass(frozen=True)
class Selection:
    """The likeliest forms for one response, with the normal equations of each."""

    forms: ErrorForms
    weights: Array  # posterior probabilities
    cross_products: Array  # forms × columns × columns, with the response last and the penalty added
    penalty: Array  # the ridge on each column of the design that is used
    season_df: float  # the effective number of seasonal coefficients


@dataclass(frozen=True)
class _SeasonPrior:
    evidence: float
    penalty: Array
    df: float


def select(history: History, responses: Array) -> tuple[bool, list[Selection]]:
    """Whether there is a season, and a selection for each column of standardised responses."""
    forms = error_forms(history.season > 1)
    # A moving slope and a moving season can feed each other until the filter explodes. That
    # depends on the cycle and on the gaps, so such forms are found by trying them.
    with np.errstate(over="ignore", invalid="ignore"):
        products, log_weights = _cross_products(history, responses, forms)
        largest = products.diagonal(axis1=1, axis2=2).max(axis=1)
    stable = np.flatnonzero(largest < EXPLODED * history.count)
    forms, products, log_weights = forms.take(stable), products[stable], log_weights[stable]
    width = history.design.shape[1]
    # The log posterior of each form, but for the part that depends on the regression.
    base = np.log(forms.prior[:, 0]) + log_weights / 2
    fixed_season = np.flatnonzero(forms.season_gain[:, 0] == 0)

    by_response = []
    for response in range(width, products.shape[1]):
        products[:, response, response] += LEAST_VARIANCE * history.count
        columns = [*range(width), response]
        by_response.append(products[:, columns][:, :, columns])

    priors = []
    if history.season > 1:
        priors = [
            _season_prior(history, each[fixed_season], base[fixed_season]) for each in by_response
        ]
    # One decision serves y and ln y, so that the result can say plainly what was found.
    if sum(prior.evidence for prior in priors) > SEASON_EVIDENCE * len(by_response):
        return True, [
            _likeliest(history, forms, each, base, prior)
            for each, prior in zip(by_response, priors, strict=True)
        ]
    no_waves = np.append(np.arange(history.first_wave), width)
    forms, base = forms.take(fixed_season), base[fixed_season]
    no_season = _SeasonPrior(0.0, np.empty(0), 0.0)
    return False, [
        _likeliest(history, forms, each[np.ix_(fixed_season, no_waves, no_waves)], base, no_season)
        for each in by_response
    ]


def _cross_products(history: History, responses: Array, forms: ErrorForms) -> tuple[Array, Array]:
    """For each form, the filtered columns' cross products and the sum of the rows' log weights."""
    columns = np.hstack([history.design, responses])
    width = columns.shape[1]
    smoother = Smoother(forms, history.season, width)
    products = np.zeros((len(forms), width, width))
    log_weights = np.zeros(len(forms))
    has_gaps = not history.observed.all()
    for rows in row_blocks(len(columns), len(forms) * width, BLOCK_CELLS, fewest=64):
        errors, weights = smoother.run(columns[rows], history.observed[rows])
        if has_gaps:
            errors *= np.sqrt(weights)
            log_weights += np.log(weights[history.observed[rows], :, 0]).sum(axis=0)
        products += errors.transpose(1, 2, 0) @ errors.transpose(1, 0, 2)
    return products, log_weights


def _log_likelihood(products: Array, df: int) -> Array:
    """The restricted log likelihood of each form, up to a constant.

    The Cholesky factor's last diagonal element is the root of the residual sum of squares, and
    the others give the determinant that accounts for the estimated coefficients.
    """
    log_diagonal = np.log(np.linalg.cholesky(products).diagonal(axis1=1, axis2=2))
    return -log_diagonal[:, :-1].sum(axis=1) - df * log_diagonal[:, -1]


def _season_prior(history: History, products: Array, base: Array) -> _SeasonPrior:
    """How far to shrink the season, by empirical Bayes under the best form for a free one."""
    first, count = history.first_wave, history.count
    # A slight ridge stands in for a free season, because gaps may hide part of the cycle.
    ridge = np.zeros(products.shape[1])
    ridge[first:-1] = 1e-8 * count
    free = _log_likelihood(products + np.diag(ridge), count - history.design.shape[1])
    best = products[np.argmax(base + free)]

    # Take out the constant, trend and predictors, which leaves the waves and the response.
    taken_out = best[first:, :first] @ np.linalg.solve(best[:first, :first], best[:first, first:])
    left = best[first:, first:] - taken_out
    information, score, total = left[:-1, :-1], left[:-1, -1], left[-1, -1]

    # In the information's eigenvectors, the likelihood of every prior variance is a plain sum.
    deviations = history.harmonics ** (-SMOOTHNESS[:, None] / 2)
    values, vectors = np.linalg.eigh(deviations[:, :, None] * information * deviations[:, None])
    scores = (deviations * score)[:, None] @ vectors
    values = np.maximum(values, 1e-13 * values[:, -1:] + 1e-13)[:, None]
    signal = SEASON_VARIANCES[:, None] * values  # smoothness × variance × eigenvector
    shrinkage = signal / (1 + signal)
    explained = (shrinkage * scores**2 / values).sum(axis=2)
    unexplained = np.maximum(total - explained, LEAST_VARIANCE * count) / total
    evidence = -(np.log1p(signal).sum(axis=2) + (count - first) * np.log(unexplained)) / 2

    smoothness, variance = np.unravel_index(evidence.argmax(), evidence.shape)
    penalty = 1 / (SEASON_VARIANCES[variance] * deviations[smoothness] ** 2)
    return _SeasonPrior(
        evidence=float(evidence[smoothness, variance]),
        penalty=np.maximum(penalty, 1e-13 * count),
        df=float(shrinkage[smoothness, variance].sum()),
    )


def _likeliest(
    history: History, forms: ErrorForms, products: Array, base: Array, season: _SeasonPrior
) -> Selection:
    penalty = np.concatenate([np.zeros(history.first_wave), season.penalty])
    products = products + np.diag(np.append(penalty, 0.0))
    log_posterior = base + _log_likelihood(products, history.count - history.first_wave)
    kept = np.argsort(-log_posterior, kind="stable")[:FORMS_KEPT]
    weights = np.exp(log_posterior[kept] - log_posterior[kept[0]])
    return Selection(forms.take(kept), weights / weights.sum(), products[kept], penalty, season.df)
