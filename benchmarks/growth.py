"""How time and memory grow with the rows, up to a million."""

from functools import partial

from benchmarks.data import regression
from benchmarks.timing import best_times, cells, duration, peak_bytes
from benchmarks.worksheet_functions import ON_DATA, ON_Y_AND_X
from xlregress import functions as f

SIZES = (10_000, 100_000, 1_000_000)
METHODS = ("percentage", "lad", "huber", "bisquare", "ar1", "bayes", "ridge", "lasso")


def jobs(rows):
    y, x = map(cells, regression(rows, 5))
    one, groups = tuple(row[:1] for row in x), tuple((float(i // 1000),) for i in range(rows))
    found = {name: partial(getattr(f, name), y, x) for name in (*ON_Y_AND_X, "REGSELECT")}
    found |= {name: partial(getattr(f, name), x) for name in ON_DATA}
    found |= {name: partial(getattr(f, name), y, x, x) for name in ("REGFORECAST", "REGSCALE")}
    found |= {m: partial(f.REGFIT, y, x, None, f"method={m}") for m in METHODS}
    found |= {m: partial(f.REGSIGMA, y, one, None, f"method={m}") for m in ("deming", "loess")}
    return found | {
        "REGBY": partial(f.REGBY, y, x, groups),
        "REGROLLING": partial(f.REGROLLING, y, x, 250.0),
        "REGINVERSE": partial(f.REGINVERSE, y, one, y[:20]),
        "REGVARTEST": partial(f.REGVARTEST, y, one),
    }


def further_figures():
    yield f"| Job | Time at {SIZES[-1]:,}×5 | Its memory | Time per tenfold | Memory per tenfold |"
    yield "|---|---|---|---|---|"
    by_size = [jobs(rows) for rows in SIZES]
    for name in by_size[0]:
        runs = [found[name] for found in by_size]
        times, peaks = best_times(*runs), list(map(peak_bytes, runs))
        steps = (f"{v[1] / v[0]:.1f}, {v[2] / v[1]:.1f}" for v in (times, peaks))
        yield f"| {name} | {duration(times[2])} | {peaks[2] / 1e6:.0f} MB | {' | '.join(steps)} |"
