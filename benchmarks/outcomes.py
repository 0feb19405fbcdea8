"""Logistic and Poisson regression beside the fastest peers, from arrays to standard errors.

The peers are given their own input ready made. scikit-learn gives no standard errors.
"""

from functools import partial

import numpy as np
import polars
import rustystats
from sklearn.linear_model import LogisticRegression, PoissonRegressor

import xlregress
from benchmarks.timing import Case

_NEWTON = {"solver": "newton-cholesky", "tol": 1e-8}
_PEERS = {
    "logistic": ("binomial", LogisticRegression(C=np.inf, **_NEWTON)),
    "poisson": ("poisson", PoissonRegressor(alpha=0, **_NEWTON)),
}


def _rustystats(frame, family):
    terms = {name: {"type": "linear"} for name in frame.columns if name != "y"}
    return rustystats.glm_dict(response="y", terms=terms, data=frame, family=family).fit().bse()


def cases():
    for rows, columns in ((200, 3), (100_000, 10)):
        random = np.random.default_rng(rows)
        x = random.normal(size=(rows, columns)) + 0.6 * random.normal(size=(rows, 1))
        linear = x @ random.normal(0, 0.25, columns)
        outcomes = {
            "logistic": 1.0 * (random.logistic(size=rows) < linear),
            "poisson": 1.0 * random.poisson(np.exp(linear)),
        }
        for method, (family, learner) in _PEERS.items():
            y, name = outcomes[method], f"{method}, {rows:,}×{columns}"
            frame = polars.DataFrame({"y": y} | {f"x{j}": c for j, c in enumerate(x.T)})
            ours = partial(xlregress.fit, y, x, method=method)
            yield Case(name, ours, "rustystats", partial(_rustystats, frame, family))
            yield Case(name, ours, "scikit-learn", partial(learner.fit, x, y))
