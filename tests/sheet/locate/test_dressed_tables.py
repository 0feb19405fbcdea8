"""Clean tables in random titles, units, totals, side blocks and footnotes."""

import numpy as np
import pytest
from pytest import approx

from tests.sheet.locate.sheets import as_file, as_ranges, saved

RUNS = 300


def clean_table(random):
    rows, decimals = int(random.integers(6, 40)), int(random.integers(0, 3))
    x = random.uniform(5, random.choice([30, 500, 90_000]), rows).round(decimals)
    y = (x * random.uniform(0.5, 4) + random.uniform(20, 20 + x.mean(), rows)).round(decimals)
    return [
        [f"Site {i}", a, b] for i, (a, b) in enumerate(zip(x.tolist(), y.tolist(), strict=True))
    ]


def summary(random, name, rows, statistic):
    values = [round(float(statistic([row[j] for row in rows])), 4) for j in (1, 2)]
    return [name if random.random() < 0.7 else None, *values]


def dressed(random, rows):
    def maybe(*extra, chance=0.4):
        return [list(row) for row in extra] if random.random() < chance else []

    def pick(*choices):
        return choices[random.integers(len(choices))]

    body = list(rows)
    if random.random() < 0.3:
        size, is_above, body = int(random.integers(3, 6)), random.random() < 0.5, []
        for start in range(0, len(rows), size):
            group = rows[start : start + size]
            total = [summary(random, f"Area {start} total", group, np.sum)]
            body += total + group if is_above else group + total
    statistics = [("Total", np.sum), ("Average", np.mean), ("SD", lambda v: np.std(v, ddof=1))]
    closing = [summary(random, name, rows, of) for name, of in statistics[: random.integers(4)]]
    table = [
        *maybe(["Survey of sites"], *maybe(["Printed", "2024-05-21"]), *maybe([], chance=0.7)),
        ["Site", "Area", "Yield"],
        *maybe(
            pick(
                [None, "ha", "t"], [None, "(1)", "(2)"], [None, 2023, 2023], [None, "'000", "'000"]
            )
        ),
        *body,
        *(maybe([]) + closing if closing else []),
        *maybe(
            *maybe([]),
            pick(["Source: field books"], ["* provisional"], ["Figures are for May only"]),
        ),
        *maybe(
            [], ["Other sites"], ["Site", "Height", "Depth"], ["Q", 3, 4], ["R", 5, 1], chance=0.2
        ),
    ]
    table = [[*row, *[None] * (6 - len(row))] for row in table]
    for row, side in zip(
        table[random.integers(3) :], maybe(["mean", 4.2], ["sd", 1.1], ["n", 9]), strict=False
    ):
        row[4:] = side
    return table


@pytest.mark.parametrize("form", ["range", "range with names", ".csv"])
def test_the_result_is_the_clean_one_or_a_question_and_mostly_the_clean_one(form, tmp_path):
    questions = 0
    for seed in range(RUNS):
        random = np.random.default_rng(seed)
        rows = clean_table(random)
        table = dressed(random, rows)
        if form == ".csv":
            found = as_file(saved(table, tmp_path / "t.csv"), "Yield", ["Area"] * (seed % 2))
        else:
            found = as_ranges(
                table, 2, *(([1], None) if form == "range" else ([0, 1], None, "Area"))
            )
        slope = np.polyfit([row[1] for row in rows], [row[2] for row in rows], 1)[0]
        assert found.question or found[:2] == (len(rows), approx(slope)), seed
        questions += bool(found.question)
    assert questions < RUNS / 20


@pytest.mark.parametrize("kind", ["measured", "counts", "ratings", "skewed", "centred"])
def test_clean_tables_lose_no_row_and_are_hardly_ever_questioned(kind):
    random, questions = np.random.default_rng(1), 0
    draw = {
        "measured": lambda n: random.normal(50, 10, n).round(1),
        "counts": lambda n: random.poisson(2, n),
        "ratings": lambda n: random.integers(1, 6, n),
        "skewed": lambda n: random.lognormal(3, 1.5, n).round(),
        "centred": lambda n: random.normal(0, 1, n).round(2),
    }[kind]
    for _ in range(600):
        size = int(random.integers(5, 60))
        table = [["x", "y"], *np.column_stack([draw(size), draw(size)]).astype(float).tolist()]
        found = as_ranges(table, 1, [0])
        assert found.question or found.rows == size, table
        questions += "totals=" in found.question
    assert questions <= 3
