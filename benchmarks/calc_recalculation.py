"""Recalculation times in LibreOffice Calc, beside its own functions doing the same job.

Run from the repository's root: python -m benchmarks.calc_recalculation

Each figure is the time from editing one cell of y until every formula is up to date: the best of
three edits, each to a new value, in a headless Calc with the worker already started. A ratio
below 1 means that Calc's own function is faster.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import SIZES, per_tenfold
from tests.hosts.calc.office import Office, install_extension

TEN = [
    "REGFIT({})",
    "REGSTATS({})",
    "REGSIGMA({})",
    "REGFTEST({})",
    "REGANOVA({})",
    "REGSUMMARY({})",
    "REGEQUATION({})",
    'REGFIT({};;"level=99%")',
    'REGSTATS({};;"show=R Square")',
    "REGFORECAST({};B1:F1)",
]


def data(rows):
    random = np.random.default_rng(1)
    x = 50 + 10 * random.normal(size=(rows, 5)) + 5 * random.normal(size=(rows, 1))
    y = x @ [1, -2, 0.5, 3, 0] + 20 * random.normal(size=rows)
    return np.column_stack([y, x]).tolist()


def seconds(office, rows, formulas):
    """`formulas` are (formula, height) pairs, entered one under another."""
    book = office.open()
    book.put(data(rows))
    book.put([row[1:] for row in data(1000)], "H1")
    top = 1
    for formula, height in formulas:
        book.enter("=" + formula, height, 1, f"P{top}")
        top += height
    results = book.block("P1", top - 1, 1)
    times = []
    for edit in range(3):
        start = time.perf_counter()
        book["A2"].setValue(100.0 + edit)
        values = results.getDataArray()
        times.append(time.perf_counter() - start)
        assert (None,) not in values, "a formula failed"
    book.close()
    return min(times)


def jobs():
    big, small = "A1:A10000;B1:F10000", "A1:A100;B1:F100"
    yield (
        "Ten functions over 10,000×5; ten LINEST",
        10_000,
        [(function.format(big), 1) for function in TEN],
        [(f"LINEST({big};1;1)", 1)] * 10,
    )
    yield (
        "REGFIT on whole columns, 100×5; LINEST on those rows",
        100,
        [("REGFIT(REGRANGE(A:A);REGRANGE(B:F))", 1)],
        [(f"LINEST({small};1;1)", 1)],
    )
    yield (
        "REGFORECAST filled down 1,000 cells, 100×5; TREND",
        100,
        [(f"REGFORECAST({small};H{row}:L{row})", 1) for row in range(1, 1001)],
        [(f"TREND({small};H{row}:L{row})", 1) for row in range(1, 1001)],
    )
    yield (
        "1,000 forecasts in one formula, 10,000×5; TREND",
        10_000,
        [(f"REGFORECAST({big};H1:L1000)", 1000)],
        [(f"TREND({big};H1:L1000)", 1000)],
    )


def growing(office, name, rows):
    return seconds(office, rows, [(f"{name}(A1:A{rows};B1:F{rows})", 1)])


def main():
    with TemporaryDirectory() as folder:
        install_extension(Path(folder))
        with Office(Path(folder)) as office:
            print(f"{'':52}{'xlregress':>11}{'Calc':>11}{'ratio':>8}")
            for name, rows, ours, theirs in jobs():
                we, they = seconds(office, rows, ours), seconds(office, rows, theirs)
                print(f"{name:52}{we * 1e3:8.0f} ms{they * 1e3:8.0f} ms{they / we:7.2f}x")
            for name in ("REGFIT", "REGRESID"):
                times = [growing(office, name, rows) for rows in SIZES]
                growth = f"per tenfold {per_tenfold(times)}"
                print(f"{name} over {SIZES[-1]:,}×5: {times[-1]:.1f} s; {growth}")


if __name__ == "__main__":
    main()
