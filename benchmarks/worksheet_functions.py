"""Every declared function on cells: small and large, clean and messy."""

from functools import partial

import numpy as np

from benchmarks import peers
from benchmarks.data import messy, regression
from benchmarks.timing import Case, best_times, cells, duration
from xlregress import functions as f

ON_Y_AND_X = {
    "REGFIT": peers.coefficients,
    "REGSTATS": peers.statistics,
    "REGSIGMA": peers.sigma,
    "REGFTEST": peers.f_test,
    "REGANOVA": peers.anova,
    "REGRESID": peers.residuals,
    "REGSUMMARY": peers.summary,
    "REGEQUATION": peers.equation,
    "REGCOMPARE": peers.comparison,
    "REGEFFECTS": peers.effects,
    "REGCHECK": peers.checks,
    "REGEXPLAIN": peers.checks,
}
ON_DATA = {
    "REGCORREL": ("numpy; pandas with gaps", peers.correlations),
    "REGCORRTEST": ("scipy", peers.correlation_tests),
    "REGCOVAR": ("numpy; pandas with gaps", peers.covariances),
    "REGDESCRIBE": ("pandas", peers.descriptions),
}


def sheets():
    for label, rows, columns, tail in (("40×3", 40, 3, 20), ("100,000×10", 100_000, 10, 100_000)):
        y, x = regression(rows, columns, seed=rows)
        yield label, cells(y), cells(x)
        yield f"messy {label}", *messy(y, x, tail)


def case(name, label, arguments, peer_name, peer, target=2.0):
    ours = partial(getattr(f, name), *arguments)
    result = ours()
    corner = result[0][0] if isinstance(result, list) else result
    assert not isinstance(corner, f.CellError), (name, label, result)
    return Case(f"{name}, {label}", ours, peer_name, peer, target)


def on_each_sheet(label, y, x):
    for name, peer in ON_Y_AND_X.items():
        yield case(name, label, (y, x), "statsmodels", partial(peer, y, x))
    for name, (peer_name, peer) in ON_DATA.items():
        yield case(name, label, (x,), peer_name, partial(peer, x))
    yield case("REGSELECT", label, (y, x), "numpy", partial(peers.best_subsets, y, x))
    new = x[:30]
    peer = partial(peers.forecast, y, x, 30)
    yield case("REGFORECAST", label, (y, x, new, None, "show=all"), "statsmodels", peer)
    yield case("REGSCALE", label, (y, x, new), "statsmodels", partial(peers.scale, y, x, 30))
    groups = tuple((cell and f"g{i % (2 + len(y) // 1000)}",) for i, (cell,) in enumerate(y))
    yield case("REGBY", label, (y, x, groups), "statsmodels", partial(peers.by_group, y, x, groups))


def on_their_own_inputs():
    for rows, window in ((40, 12), (10_000, 250)):
        y, x = map(cells, regression(rows, 3))
        peer = partial(peers.rolling, y, x, window)
        yield case("REGROLLING", f"{rows:,}×3", (y, x, float(window)), "statsmodels", peer)
    for rows in (40, 100_000):
        (y, x), label = map(cells, regression(rows, 1)), f"{rows:,}×1"
        peer = partial(peers.inverse, y, x, y[:20])
        yield case("REGINVERSE", label, (y, x, y[:20]), "statsmodels", peer)
        yield case("REGVARTEST", label, (y, x), "scipy", partial(peers.variance_test, y, x))
        yield case(
            "REGNORMS", label, (19.0, 0.8, 109.0, 4.4, 0.9, x), "numpy", partial(peers.norms, x)
        )
    yield case(
        "REGSAMPLESIZE", "5 predictors", (None, 5), "statsmodels", partial(peers.sample_size, 5)
    )
    table = cells(np.random.default_rng(0).choice([0.5, 1.0, 1.5], (8, 8)))
    yield case("REGPRIORITY", "8×8", (table,), "numpy", partial(peers.priorities, table))

    y, x = map(cells, regression(5_000, 10))
    yield case("REGRESID", "5,000×10", (y, x), "statsmodels", partial(peers.residuals, y, x))
    gappy = messy(*regression(10_000, 101))[1]
    yield case(
        "REGCORREL", "10,000×100 with gaps", (gappy,), "pandas", partial(peers.correlations, gappy)
    )
    gappy = messy(*regression(10_000, 11))[1]
    for kind in ("spearman", "kendall"):
        arguments, peer = (
            (gappy, None, f"correlation={kind}"),
            partial(peers.correlations, gappy, kind),
        )
        yield case("REGCORREL", f"{kind}, 10,000×10 with gaps", arguments, "pandas", peer)


def cases():
    for sheet in sheets():
        yield from on_each_sheet(*sheet)
    yield from on_their_own_inputs()


def further_figures():
    y, x = map(cells, regression(1_000, 20))
    (time,) = best_times(partial(f.REGSELECT, y, x))
    yield f"REGSELECT tries every subset of 20 predictors on 1,000 rows in {duration(time)}."
