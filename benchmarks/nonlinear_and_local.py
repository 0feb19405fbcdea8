"""Curves, smoothers and REGLOCAL beside their Python peers, both sides starting from cells.

mgwr and scikit-misc are timed only where they are installed.
"""

import warnings
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy import optimize, stats
from statsmodels.nonparametric.kernel_regression import KernelReg
from statsmodels.nonparametric.smoothers_lowess import lowess

from benchmarks.data import messy
from benchmarks.peers import arrays
from benchmarks.timing import Case, cells
from xlregress import functions


def cases():
    random = np.random.default_rng(0)
    for rows in (24, 100_000):
        yield from _curves(random, rows)
    for rows in (100, 10_000):
        yield from _loess(random, rows)
    for rows in (50, 500):
        yield _kernel(random, rows)
    if find_spec("mgwr"):
        yield from (_places(random, rows) for rows in (100, 1_000))
    yield from _messy(random, 10_000)


def _messy(random, rows):
    x = random.uniform(0, 1, (rows, 1))
    y, x = messy(5 * np.exp(x[:, 0]) + random.normal(0, 0.5, rows), x, rows, category=False)

    def growth():
        values, days = arrays(y, x)
        curve = optimize.curve_fit(
            lambda t, a, b: a * np.exp(b * t), days[:, 0] - 45e3, values, (5, 0)
        )
        return curve[0], np.sqrt(curve[1].diagonal())

    def smooth():
        values, days = arrays(y, x)
        return lowess(values, days[:, 0], frac=0.75, it=0)

    ours = partial(functions.REGFIT, y, x, "exponential", "method=nonlinear")
    yield Case(f"`method=nonlinear`, messy {rows:,} rows", ours, "scipy curve_fit", growth)
    ours = partial(functions.REGRESID, y, x, None, "method=loess; show=Fitted")
    yield Case(f"loess, messy {rows:,} rows", ours, "statsmodels lowess", smooth)


def _arrays(given):
    return [np.array(rows).squeeze() for rows in given[:2]]


def _four_parameters(x, bottom, top, ec50, hill):
    return bottom + (top - bottom) / (1 + (ec50 / x) ** hill)


def _curves(random, rows):
    x = np.geomspace(0.01, 100, rows)
    y = _four_parameters(x, 5, 95, 2, 1.3) + random.normal(0, 3, rows)
    given = cells(y), cells(x), "4pl"

    def table(y, x, start):
        values, covariance = optimize.curve_fit(_four_parameters, x, y, start)
        errors, df = np.sqrt(covariance.diagonal()), rows - 4
        margins = stats.t.ppf(0.975, df) * errors
        return 2 * stats.t.sf(np.abs(values / errors), df), values - margins, values + margins

    def searched(y, x):
        found = optimize.differential_evolution(
            lambda p: np.square(y - _four_parameters(x, *p)).sum(),
            [(-50, 150), (-50, 150), (0.01, 100), (0.1, 5)],
            seed=0,
            polish=False,
        )
        return table(y, x, found.x)

    yield Case(
        f"4pl from a start, {rows:,} rows",
        lambda: functions.REGFIT(*given, "start=bottom:0, top:100, ec50:1, hill:1"),
        "scipy curve_fit",
        lambda: table(*_arrays(given), [0, 100, 1, 1]),
    )
    yield Case(
        f"4pl with no start, {rows:,} rows",
        lambda: functions.REGFIT(*given),
        "scipy differential_evolution, then curve_fit",
        lambda: searched(*_arrays(given)),
    )


def _loess(random, rows):
    x = random.uniform(0, 10, rows)
    y = np.sin(x) + random.normal(0, 0.5, rows)
    given = cells(y), cells(x), None, "method=loess; show=Fitted"

    def case(peer_name, peer, target=2.0):
        ours = partial(functions.REGRESID, *given)
        return Case(f"loess, {rows:,} rows", ours, peer_name, lambda: peer(*_arrays(given)), target)

    # Peers that fit at a few points and interpolate do a smaller job: shown, but with no target.
    straight = partial(lowess, frac=0.75, it=0)
    yield case("statsmodels lowess", straight)
    yield case("statsmodels lowess, interpolating", partial(straight, delta=0.1), 0)
    if find_spec("skmisc"):
        from skmisc.loess import loess

        yield case("scikit-misc loess", lambda y, x: loess(x, y, surface="direct").fit())
        yield case("scikit-misc loess, interpolating", lambda y, x: loess(x, y).fit(), 0)


def _kernel(random, rows):
    x = random.uniform(0, 4, (rows, 2))
    y = np.sin(2 * x[:, 0]) + x[:, 1] + random.normal(0, 0.3, rows)
    given = cells(y), cells(x), None, "method=kernel; show=Fitted"

    def peer():
        with warnings.catch_warnings(action="ignore"):
            return KernelReg(*_arrays(given), "cc", "lc").fit()

    name = f"kernel, {rows:,}×2"
    return Case(name, lambda: functions.REGRESID(*given), "statsmodels KernelReg", peer)


def _places(random, rows):
    from mgwr.gwr import GWR
    from mgwr.sel_bw import Sel_BW

    places, x = random.uniform(0, 10, (rows, 2)), random.normal(size=(rows, 2))
    y = (places * x).sum(axis=1, keepdims=True) + random.normal(0, 2, (rows, 1))
    given, kernel = (cells(y), cells(x), cells(places)), {"kernel": "gaussian", "fixed": True}

    def peer():
        y, x, places = map(np.array, given)
        bandwidth = Sel_BW(places, y, x, n_jobs=1, **kernel).search()
        return GWR(places, y, x, bandwidth, n_jobs=1, **kernel).fit()

    return Case(f"REGLOCAL, {rows:,}×2", lambda: functions.REGLOCAL(*given), "mgwr", peer)
