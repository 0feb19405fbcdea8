import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from xlregress.core.forecasting.history import PredictorError
from xlregress.core.forecasting.holdout import holdout
from xlregress.vocabulary.errors import RegressionError

TIME = np.arange(28)
SERIES = 10 + 2.0 * TIME + np.array([3, -1, -4, 2])[TIME % 4]


def test_the_held_out_values_are_unseen_and_scored():
    y = SERIES.copy()
    y[24:] += [3, 0, -4, 0]
    result = holdout(y, 4, 4)
    assert result.start == 24
    assert_allclose(result.forecasts, SERIES[24:])
    assert result.accuracy.mae == pytest.approx(7 / 4)
    assert result.accuracy.rmse == pytest.approx(5 / 2)
    assert result.accuracy.mape == pytest.approx((3 / y[24] + 4 / y[26]) / 4)
    assert result.coverage == 0.5
    assert_array_equal(result.naive_forecasts, SERIES[20:24])
    assert result.naive_accuracy.mae == pytest.approx((11 + 8 + 4 + 8) / 4)


def test_gaps_are_not_scored_and_the_naive_forecast_reaches_past_them():
    y = SERIES.copy()
    y[[20, 24, 27]] = np.nan
    result = holdout(y, 5, 4)
    assert result.start == 22
    assert_array_equal(result.naive_forecasts, SERIES[[18, 19, 16, 21, 18]])
    assert result.accuracy.mae == pytest.approx(0, abs=1e-6)
    assert result.coverage == 1


@pytest.mark.parametrize("season", [1, 12])
def test_without_a_full_cycle_the_naive_forecast_is_the_last_value(season):
    result = holdout(np.array([5.0, 4, 3, 2, 1, 0]), 2, season)
    assert result.naive_season == 1
    assert_array_equal(result.naive_forecasts, [2, 2])
    assert np.isnan(result.accuracy.mape)


def test_the_held_out_predictors_are_used():
    x = np.random.default_rng(1).normal(size=(28, 1))
    y = SERIES + 6 * x[:, 0]
    x[25] = np.nan
    assert_allclose(holdout(y, 4, 4, x).forecasts, np.where(TIME == 25, np.nan, y)[24:])


def test_a_holdout_that_leaves_too_little_is_explained():
    assert holdout(SERIES, 25, 4).start == 3
    with pytest.raises(RegressionError, match="Hold out fewer"):
        holdout(SERIES, 26, 4)
    with pytest.raises(PredictorError, match="before the holdout"):
        holdout(SERIES, 4, 4, (TIME == 26)[:, None])
