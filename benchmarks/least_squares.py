"""The main job beside statsmodels: coefficients, standard errors, p-values, limits, R² and F."""

import subprocess
import sys
from functools import partial

import numpy as np
import statsmodels.api as sm

import xlregress
from benchmarks.data import messy, regression
from benchmarks.timing import Case, best_times, cells, peak_bytes
from xlregress.functions import REGFIT

FIRST_CALL = "from xlregress.functions import REGFIT; REGFIT([2., 4, 5, 4, 5], [1., 2, 3, 4, 5])"
FIRST_CALL_OF_PEER = (
    "from statsmodels.regression.linear_model import OLS\n"
    "r = OLS([2., 4, 5, 4, 5], [[1., x] for x in range(5)]).fit()\n"
    "r.params, r.bse, r.pvalues, r.conf_int(), r.rsquared, r.fvalue"
)


def ours(y, x):
    r = xlregress.fit(y, x)
    return (
        r.coefficients,
        r.std_errors,
        r.p_values,
        r.conf_int(),
        r.r_squared,
        r.f_stat,
        r.f_p_value,
    )


def peer(y, x):
    r = sm.OLS(y, sm.add_constant(x)).fit()
    return r.params, r.bse, r.pvalues, r.conf_int(), r.rsquared, r.fvalue, r.f_pvalue


def peer_on_cells(y, x):
    b, errors, p_values, limits, *_ = peer(np.array(y, float)[:, 0], np.array(x, float))
    return np.column_stack([b, errors, p_values, limits]).tolist()


def in_new_process(code):
    return partial(subprocess.run, [sys.executable, "-c", code], check=True)


def cases():
    for rows, columns, target in ((30, 1, 5), (1000, 5, 5), (100_000, 10, 10), (10**6, 16, 10)):
        data = regression(rows, columns)
        name = f"`fit`, {rows:,}×{columns}"
        yield Case(name, partial(ours, *data), "statsmodels", partial(peer, *data), target)
    for rows, columns in ((30, 1), (1000, 5), (100_000, 10)):
        data = tuple(map(cells, regression(rows, columns)))
        name = f"REGFIT, {rows:,}×{columns}"
        yield Case(name, partial(REGFIT, *data), "statsmodels", partial(peer_on_cells, *data))
    first, peers = map(in_new_process, (FIRST_CALL, FIRST_CALL_OF_PEER))
    yield Case("New process to the first REGFIT", first, "statsmodels", peers)


def further_figures():
    """Memory, and the cost of a messy sheet."""
    for rows, columns in ((100_000, 10), (10**6, 16)):
        y, x = regression(rows, columns)
        share = peak_bytes(partial(ours, y, x)) / (x.nbytes + y.nbytes)
        yield f"`fit`, {rows:,}×{columns}: peak extra memory is {share:.2f} of the input."
    y, x = regression(100_000, 10)
    sheets = ((cells(y), cells(x)), messy(y, x), messy(y, x, 100_000), messy(y, x, 948_575))
    clean, *others = best_times(*(partial(REGFIT, *sheet) for sheet in sheets))
    for tail, time in zip(("no", "100,000", "948,575"), others, strict=True):
        yield f"REGFIT, messy 100,000×10 with {tail} empty rows: {time / clean:.1f} times clean."
    answers = (x > x.mean(axis=0)).astype(object)
    kinds = {
        "five columns of 0 and 1": np.hstack([x[:, :5], answers[:, 5:] * 1.0]),
        "a column of TRUE and FALSE": np.hstack([x[:, :9], answers[:, 9:]]),
    }
    times = best_times(*(partial(REGFIT, sheets[0][0], cells(other)) for other in kinds.values()))
    for kind, time in zip(kinds, times, strict=True):
        yield f"REGFIT, 100,000×10 with {kind}: {time / clean:.1f} times clean."
