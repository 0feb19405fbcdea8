import numpy as np
import pytest


@pytest.fixture
def random():
    return np.random.default_rng(20)


@pytest.fixture
def stackloss():
    """Brownlee's 21 days of a plant oxidising ammonia, as y and x."""
    from statsmodels.datasets import stackloss

    data = stackloss.load()
    return data.endog.to_numpy(float), data.exog.to_numpy(float)


@pytest.fixture
def coverage(random):
    """The share of simulated fits whose 95% limits for the first slope hold the truth."""

    def share(simulate, truth, runs=500):
        limits = np.array([simulate(random).conf_int()[1] for _ in range(runs)])
        return np.mean((limits[:, 0] <= truth) & (truth <= limits[:, 1]))

    return share
