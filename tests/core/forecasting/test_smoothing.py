"""The filter against statsmodels' exponential smoothing and its Kalman filter."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from statsmodels.tsa.exponential_smoothing.ets import ETSModel
from statsmodels.tsa.statespace.sarimax import SARIMAX

from xlregress.core.forecasting.smoothing import ErrorForms, Smoother


def smoother(level, slope, seasonal, season):
    gains = np.array([level, slope, seasonal, 0.9, 1.0])[:, None, None]
    return Smoother(ErrorForms(*gains), season, 1)


def test_errors_forecasts_and_variances_are_those_of_damped_holt_winters():
    y = np.cumsum(np.random.default_rng(1).normal(size=41))
    reference = ETSModel(
        pd.Series(y),
        trend="add",
        damped_trend=True,
        seasonal="add",
        seasonal_periods=4,
        initialization_method="known",
        initial_level=0,
        initial_trend=0,
        initial_seasonal=np.zeros(4),
    ).smooth([0.4, 0.1, 0.2, 0.9])
    prediction = reference.get_prediction(41, 50)

    ours = smoother(0.4, 0.1, 0.2, season=4)
    errors = [ours.run(part[:, None], np.full(len(part), True))[0] for part in (y[:15], y[15:])]
    forecasts, growth = ours.ahead(10)
    assert_allclose(np.concatenate(errors).ravel(), reference.resid)
    assert_allclose(forecasts.ravel(), prediction.predicted_mean)
    assert_allclose(growth.ravel(), prediction.var_pred_mean / reference.mse)


def test_gaps_are_crossed_as_the_kalman_filter_crosses_them():
    y = np.cumsum(np.random.default_rng(2).normal(size=120))
    y[[80, 90, 91, 92, 93, 95, 118]] = np.nan
    observed = ~np.isnan(y)
    # Smoothing the level by α is ARIMA(0, 1, 1) with θ = α − 1.
    reference = SARIMAX(y, order=(0, 1, 1)).filter([0.4 - 1, 1.0]).filter_results

    errors, weights = smoother(0.4, 0, 0, season=1).run(np.nan_to_num(y)[:, None], observed)
    settled = observed & (np.arange(120) > 60)  # the two start differently
    assert_allclose(errors.ravel()[settled], reference.forecasts_error[0, settled], atol=1e-6)
    assert_allclose(
        1 / weights.ravel()[settled], reference.forecasts_error_cov[0, 0, settled], 1e-6
    )
