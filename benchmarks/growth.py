"""How time and memory grow with the rows, up to a full sheet."""

import pickle
from functools import partial
from io import BytesIO

import numpy as np

import xlregress
from benchmarks import report
from benchmarks.data import messy, regression
from benchmarks.timing import SIZES, best_times, cells, duration, peak_bytes, per_tenfold
from benchmarks.worksheet_functions import ON_DATA, ON_Y_AND_X
from xlregress import functions as f
from xlregress.hosts.calc import worker
from xlregress.hosts.excel import udfs
from xlregress.results.collector import collector_paused
from xlregress.sheet.data import cache

METHODS = (
    "percentage", "lad", "quantile; tau=0.9", "huber", "bisquare", "ar1", "bayes", "ridge", "lasso",
    "iv; endogenous=x1; instruments=x5",
)  # fmt: skip
COMMANDS = (("report",), ("fill", "efficiency_ranking"))
HEADER = (
    f"| Job | Time at {SIZES[-1]:,} rows | Its memory | Memory per tenfold | Time per tenfold |"
)


class Sheet:
    """The jobs on data of one size."""

    def __init__(self, rows):
        self.arrays = y, x = regression(rows, 5)
        self.y, self.x, self.one, self.messy = cells(y), cells(x), cells(x[:, 0]), messy(y, x)
        self.groups = cells(np.arange(rows) // 1000 * 1.0)
        self.clustered = cells(np.column_stack([x[:, 1:], np.arange(rows) // 50]))
        random = np.random.default_rng(0)
        dose = random.uniform(0.01, 10, rows)
        self.curve = cells(95 / (1 + (2 / dose) ** 1.3) + random.normal(5, 1, rows)), cells(dose)

    def with_short_results(self):
        y, x, one = self.y, self.x, self.one
        names = [name for name in (*ON_Y_AND_X, "REGSELECT") if name != "REGRESID"]
        jobs = {name: partial(getattr(f, name), y, x) for name in names}
        jobs |= {name: partial(getattr(f, name), x) for name in ON_DATA}
        for kind in ("partial", "spearman", "kendall"):
            jobs[f"REGCORREL, {kind}"] = partial(f.REGCORREL, x, None, f"correlation={kind}")
        for method in METHODS:
            jobs[method.partition(";")[0]] = partial(f.REGFIT, y, x, None, f"method={method}")
        for method in ("deming", "theil-sen", "loess"):
            jobs[method] = partial(f.REGFIT, y, one, None, f"method={method}")
        for errors in ("HC3", "newey-west", "cluster; cluster=x5"):
            jobs[errors.partition(";")[0]] = partial(
                f.REGFIT, y, self.clustered, None, f"se={errors}"
            )
        for model in ("poly10", "4pl", "y = a*(1-EXP(-b*x))"):
            jobs[f"`{model}`"] = partial(f.REGFIT, *self.curve, model)
        return jobs | {
            "nonlinear": partial(f.REGFIT, y, x, "power", "method=nonlinear"),
            "REGBY": partial(f.REGBY, y, x, self.groups),
            "REGINVERSE": partial(f.REGINVERSE, y, one, y[:20]),
            "REGVARTEST": partial(f.REGVARTEST, y, one),
            "REGFIT, messy": partial(f.REGFIT, *self.messy),
            "REGCORREL, messy": partial(f.REGCORREL, self.messy[1]),
            "`fit`": partial(xlregress.fit, *self.arrays),
            "REGFIT as Excel's UDF": partial(udfs.REGFIT, (1, 1, ""), y, x),
            "REGFIT in Calc's worker": in_worker("REGFIT", y, x),
        }

    def with_a_row_for_each_row(self):
        y, x, one = self.y, self.x, self.one
        return {
            "No calculation: numpy's `tolist` of 8 columns": partial(
                bare_cells, np.ones((len(y), 8))
            ),
            "REGRESID": partial(f.REGRESID, y, x),
            "REGRESID, messy": partial(f.REGRESID, *self.messy),
            "REGFORECAST": partial(f.REGFORECAST, y, x, x),
            "REGFORECAST, `show=all`": partial(f.REGFORECAST, y, x, x, None, "show=all"),
            "REGSCALE": partial(f.REGSCALE, y, x, x, y),
            "REGNORMS": partial(f.REGNORMS, 19.0, 0.8, 109.0, 4.4, 0.9, one),
            "REGINVERSE": partial(f.REGINVERSE, y, one, y),
            "REGROLLING": partial(f.REGROLLING, y, x, 250.0),
            "REGSUMMARY, `residuals`": partial(f.REGSUMMARY, y, x, None, "residuals=yes"),
            "REGRESID as Excel's UDF": partial(udfs.REGRESID, (1, 1, ""), y, x),
            "REGRESID in Calc's worker": in_worker("REGRESID", y, x),
        }


def bare_cells(table):
    """The least that Python needs to return a table as rows of cells."""
    with collector_paused():
        return table.tolist()


def in_worker(*call):
    request = pickle.dumps(("function", call), worker.PROTOCOL)
    return lambda: worker.serve(BytesIO(request), BytesIO())


def repeated(job, times):
    """Calls whose results are all kept, so that none can reuse the memory of the one before."""
    results = []
    for _ in range(times):
        cache.clear()
        results.append(job())


def row(name, times, peaks):
    figures = (
        duration(times[2]),
        f"{peaks[2] / 1e6:,.0f} MB",
        per_tenfold(peaks),
        per_tenfold(times),
    )
    return f"| {name} | {' | '.join(figures)} |"


def by_name(jobs_of_each_size):
    for name in jobs_of_each_size[0]:
        runs = [jobs[name] for jobs in jobs_of_each_size]
        result = runs[0]()
        assert not (isinstance(result, list) and isinstance(result[0][0], f.CellError)), result
        yield name, runs


def further_figures():
    sheets = list(map(Sheet, SIZES))
    yield f"{HEADER}\n|---|---|---|---|---|"
    for name, runs in by_name([sheet.with_short_results() for sheet in sheets]):
        yield row(name, best_times(*runs), list(map(peak_bytes, runs)))
    for command in COMMANDS:
        calls = (report.arguments(report.data_file(rows, 5), command) for rows in SIZES)
        yield row(f"`{command[0]}`", *zip(*map(report.in_own_process, calls), strict=True))

    yield f"\n{HEADER} With results kept |\n|---|---|---|---|---|---|"
    for name, runs in by_name([sheet.with_a_row_for_each_row() for sheet in sheets]):
        line = row(name, best_times(*runs), list(map(peak_bytes, runs)))
        counts = [SIZES[-1] // rows for rows in SIZES]
        jobs = [partial(repeated, *pair) for pair in zip(runs, counts, strict=True)]
        with collector_paused():  # searching the kept results for cycles would slow the small sizes
            totals = best_times(*jobs)
        yield f"{line} {per_tenfold(np.divide(totals, counts))} |"
