"""Sheets as people keep them give the right table or a question, as a range and as a file."""

import re
from datetime import date

import numpy as np
import pytest
from pytest import approx

from tests.sheet.locate.sheets import SHOPS, D, S, T, as_file, as_ranges, grid, saved
from tests.support import close, column, failure, notes, with_header
from xlregress.functions import REGBY, REGCORREL, REGFIT, REGFORECAST, REGRESID, REGSTATS
from xlregress.workbooks.from_file import DataFile, study_of

SALES, PRICE, ADS = (np.array([shop[j] for shop in SHOPS]) for j in (1, 2, 3))
LINE, ON_ADS = (5, approx(0.6)), (12, approx(5.942243))


def sums(name, shops):
    return [name, *(sum(shop[j] for shop in shops) for j in (1, 2, 3))]


QUARTERS = [SHOPS[i : i + 3] for i in range(0, 12, 3)]
BELOW = [row for i, q in enumerate(QUARTERS, 1) for row in (*q, sums(f"Q{i} Total", q))]
ABOVE = [row for i, q in enumerate(QUARTERS, 1) for row in (sums(f"Qtr{i}", q), *q)]
HALVES = [*BELOW[:8], sums("H1", SHOPS[:6]), *BELOW[8:], sums("H2", SHOPS[6:])]
AVERAGED = [row for q in QUARTERS for row in (*q, ["", *(v / 3 for v in sums("", q)[1:])])]
UNEVEN = [row for q in (SHOPS[:5], SHOPS[5:6], SHOPS[6:]) for row in (sums("Region", q), *q)]
GRAND = sums("Grand Total", SHOPS)
OFF = [2585, 117.8, 190]
TOOLPAK = [
    [],
    ["SUMMARY OUTPUT"],
    [],
    ["Regression Statistics"],
    ["Multiple R", 0.9],
    ["R Square", 0.8],
]

OF_SHOPS = {
    "sums and a mean": [*S, ["", SALES.sum(), PRICE.mean(), ADS.sum()]],
    **{f"{name}, rounded": [*S, [name, *OFF]] for name in ("Total", "All", "World", "Итого")},
    "subtotals": [S[0], *BELOW, GRAND],
    "subtotals alone": [S[0], *BELOW],
    "two levels": [S[0], *HALVES, GRAND],
    "group means": [S[0], *AVERAGED],
    "pivot table": [S[0], *ABOVE, GRAND],
    "pivot with a group of one": [S[0], *UNEVEN, GRAND],
    "total first": [S[0], sums("United States", SHOPS), *SHOPS],
    "totals, then statistics": [*S, GRAND, ["Mean", 215.33, 9.82, 15.75], ["Max", 276, 12, 26]],
    "empty rows between years": [*S[:7], [], *S[7:]],
    "an empty row before the last": [*S[:-1], [], S[-1]],
    "section headings": [S[0], [], ["North"], *SHOPS[:6], [], ["South"], *SHOPS[6:]],
    "the header again": [*S[:7], S[0], *S[7:]],
    "ToolPak output below": [*S, *TOOLPAK],
    "footnotes": [*S, ["Source: own survey"], [], ["Provisional"], ["* in thousands"]],
    "thousands": [S[0], ["", "$000", "$", "$000"], *SHOPS],
    "column numbers": [S[0], ["", "(1)", "(2)", "(3)"], *SHOPS],
    "years under names": [S[0], ["", 2021, 2021, 2021], *SHOPS],
    "name, year and unit": [S[0], ["", 2021, 2021, 2021], ["", "$000", "$", "$000"], *SHOPS],
    "a group over the names": [["", "Money", "", ""], *S],
    "titles": [["Shops"], ["Year", 2024], [], *S],
}
OF_THE_LINE = {
    "mean and skewness": f"{T} / Mean,3,4 / Skewness,0,-1.36",
    "mean and a side calculation": f"{T} / Mean,3,4 / ,,,slope,0.6",
    "the label in y's column": f"{T} / ,15,Total",
    "mean and SD": f"{T} / ,, / ,3,4 / ,1.58,1.22",
    "a second table": f"{T} / ,, / Annual / Town,x,y / F,10,3 / G,20,1",
    "a remark": f"{T} / ,, / ,Measured on five days in May",
    "a calculation": f"{T} / ,, / ,slope,0.6 / ,intercept,2.2",
    "details above": f"Dataset:,Growth, / Updated:,21/05/2024, / {T}",
}
DOUBTFUL = {
    "means with no label": (f"{T} / ,3,4", LINE),
    "another table of years": (f"{T} / ,, / ,2020,2021 / ,3,4", LINE),
    "a target": (f"{T} / ,, / Target,30,400", LINE),
    "a total that does not add up": (f"{T} / Total,17,31", LINE),
}


@pytest.fixture(params=["range", "range with names", ".csv", ".xlsx"])
def read(request, tmp_path):
    def read(table, y, x, options=None):
        rows = grid(table)
        header = next(row for row in rows if y in row and x in row)
        if request.param == "range":
            return as_ranges(rows, header.index(y), [header.index(x)], options)
        if request.param == "range with names":
            return as_ranges(rows, header.index(y), [0, header.index(x)], options, x)
        return as_file(saved(rows, tmp_path / f"data{request.param}"), y, [x], options)

    read.sees_names = request.param != "range"
    return read


@pytest.mark.parametrize("table", OF_SHOPS.values(), ids=OF_SHOPS)
def test_the_twelve_shops_in_any_dress(read, table):
    if read.sees_names or table is not OF_SHOPS["ToolPak output below"]:
        assert read(table, "Sales", "Ads") == (*ON_ADS, "")
    else:
        assert read(table, "Sales", "Ads", "totals=drop") == (*ON_ADS, "")


@pytest.mark.parametrize("name", OF_THE_LINE)
def test_five_points_in_any_dress(read, name):
    if name in ("mean and skewness", "mean and a side calculation") and not read.sees_names:
        return  # 3, 4 and 0, -1.36 could be anything
    assert read(OF_THE_LINE[name], "y", "x") == (*LINE, "")


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubt_is_a_question_whose_answers_both_work(read, name):
    table, clean = DOUBTFUL[name]
    if not read.sees_names and name in ("means with no label", "a total that does not add up"):
        return  # nothing sets the row apart
    assert re.search(r"Rows? \d.*totals=drop.*totals=keep", read(table, "y", "x").question)
    assert read(table, "y", "x", "totals=drop")[:2] == clean
    assert read(table, "y", "x", "totals=keep").rows > 5


def test_a_mean_among_the_totals_does_not_flip_a_slope():
    table = OF_SHOPS["sums and a mean"]
    assert as_ranges(table, 1, [2, 3]) == (12, approx(-14.4676, abs=1e-4), "")


def test_a_target_under_the_shops_is_asked_about(read):
    assert "Row 15" in read([*S, [], ["Target", 400, 9, 30]], "Sales", "Ads").question


@pytest.mark.parametrize(
    "last",
    [
        ["Somme", 200, 9, 14],
        ["Total SA", 230, 9.1, 19],
        ["Mean Creek", 180, 11, 10],
        ["Max", 260, 9, 20],
        ["Flagship", 3100, 9, 240],
        ["Closed", 0, 0, 0],
    ],
)
def test_a_real_last_row_is_kept(read, last):
    slope = np.polyfit([*ADS, last[3]], [*SALES, last[1]], 1)[0]
    assert read([*S, last], "Sales", "Ads") == (13, approx(slope), "")


@pytest.mark.parametrize(
    "y",
    [
        [1, 2, 4, 8, 16, 32, 64, 128, 256, 512],
        [1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144],
        [0, 3, 1, 4],
    ],
)
def test_growth_and_a_first_row_of_zeros_are_data(read, y):
    rows = [["Run", "x", "y"], *([f"r{i}", i, value] for i, value in enumerate(y))]
    assert read(rows, "y", "x") == (len(y), approx(np.polyfit(range(len(y)), y, 1)[0]), "")


def test_a_lone_column_that_may_end_in_its_total():
    y = [3.0, 2.0, 4.0, 6.0, 9.0, 24.0]
    assert "24 is the sum of those above" in REGFORECAST(y, None, 7.0, None, "show=Notes")
    assert REGFORECAST(y, None, 7.0, None, "totals=keep") == approx(20.8)


def test_rows_after_the_totals_are_asked_about_without_bringing_the_totals_back(read):
    question = read([*S, GRAND, ["Shop 13", 220, 9, 15]], "Sales", "Ads").question
    assert "Row 15" in question and "delete row 14" in question


def test_a_second_table_is_noted_and_can_be_chosen(tmp_path):
    path = saved(f"{D} / , / Annual / x,y / 10,3 / 20,1 / 30,2", tmp_path / "two.csv")
    assert "--range" in " ".join(map(str, study_of(DataFile(path), "y", ["x"]).notes))
    for cells in ("9:12", "A9:B12", "$a$9:$b$12"):
        assert as_file(path, "y", ["x"], cells=cells) == (3, approx(-0.05), "")
    assert "as in B3:F60" in as_file(path, "y", ["x"], cells="9").question


def test_subtotals_do_not_shift_rows_lags_or_messages():
    rows = grid([S[0], *BELOW, GRAND])
    y, x = [[row[1]] for row in rows], [[row[3]] for row in rows]
    clean = with_header(Sales=SALES), with_header(Ads=ADS)
    assert REGFIT(y, x, "LAG(Ads)", "notes=no") == close(REGFIT(*clean, "LAG(Ads)", "notes=no"))
    residuals = REGRESID(y, x, None, "show=Residual")
    assert [i for i, (cell,) in enumerate(residuals, 2) if cell == ""] == [5, 9, 13, 17, 18]
    x[6] = [None]
    assert "1 row with no Ads was dropped: row 7" in notes(REGFIT(y, x))


@pytest.mark.parametrize(
    "names", [("Jan-24", "Feb-24"), ("2023", "2024"), (date(2024, 1, 1), date(2024, 2, 1))]
)
def test_periods_as_headers(names, tmp_path):
    x, y = ([name, *values.tolist()] for name, values in zip(names, (ADS, SALES), strict=True))
    assert column(REGFIT(y, x), "Coefficient")[1] == ON_ADS[1]
    path = saved(list(zip(x, y, strict=True)), tmp_path / "periods.xlsx")
    assert as_file(path, str(names[1]), [str(names[0])]) == (*ON_ADS, "")


def test_dates_that_arrive_as_numbers_are_asked_about():
    y, x = [45323.0, *SALES.tolist()], [45292.0, *ADS.tolist()]
    assert "labels=yes" in failure(REGFIT(y, x))
    assert column(REGFIT(y, x, None, "labels=yes"), "Coefficient")[1] == ON_ADS[1]


@pytest.mark.parametrize("years", [("2023", "2024"), (2023.0, 2024.0)])
def test_years_beside_a_column_of_names(years):
    rows = [["Store", *years], *([shop[0], shop[2], shop[1]] for shop in SHOPS)]
    assert REGCORREL(rows)[1][2] == approx(-0.909025, abs=1e-6)


def test_a_lone_year_under_the_header_is_asked_about():
    y = ["Sales", 2021.0, *SALES.tolist()]
    assert "labels=2" in failure(REGFIT(y))
    assert REGSTATS(y, None, None, "labels=2; show=Observations") == 12
    assert REGSTATS(y, None, None, "labels=yes; show=Observations") == 13


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("table", "y", "xs", "expected"),
    [
        (f"Dataset:,Growth / Updated:,21/05/2024 / TIME,2020,2021{T[8:]}", "2021", ["2020"], LINE),
        ("2001,2,*** / 2002,4,7 / 2003,5,8 / 2004,4,6 / 2005,5,9", "B", ["A"], LINE),
        (T, "C", ["B"], LINE),
        (
            "x,y,,, / 1,2,,mean,4 / 2,4,,sd,1.3 / 3,5,,min,2 / 4,4,,max,8 "
            "/ 5,5,,n,8 / 6,7 / 7,6 / 8,8",
            "y",
            [],
            (8, approx(0.702381)),
        ),
        ("x,y / 1,2,mean,4 / 2,4,sd,1.2 / 3,5,n,5 / 4,4 / 5,5", "y", [], LINE),
        (
            "x,y,,SUMMARY OUTPUT / 1,2 / 2,4,,Multiple R,0.77 "
            "/ 3,5,,R Square,0.6 / 4,4 / 5,5 / ,,,df,1",
            "y",
            [],
            LINE,
        ),
        ("Item,2020,2021,2022,2023,2024 / Ads,1,2,3,4,5 / Sales,2,4,5,4,5", "Sales", ["Ads"], LINE),
        (
            "Plan / Item,Q1,Q2,Q3,Q4,Q5,Total / Ads,1,2,3,4,5,15 / Sales,2,4,5,4,5,20",
            "Sales",
            ["Ads"],
            LINE,
        ),
        (
            ",Ads,,Sales, / Town,2020,2021,2020,2021 / A,9,1,7,2 "
            "/ B,3,2,1,4 / C,4,3,1,5 / D,1,4,8,4 / E,2,5,3,5",
            "Sales 2021",
            ["Ads 2021"],
            LINE,
        ),
    ],
)
def test_tables_that_only_a_file_has_to_find(tmp_path, suffix, table, y, xs, expected):
    assert as_file(saved(table, tmp_path / f"data{suffix}"), y, xs) == (*expected, "")


def test_a_dash_is_no_header():
    y = ["Sales", "-", 20.0, 30.0, 40.0, 50.0, 60.0]
    assert "gaps=-" in REGFORECAST(y, None, 7.0, None, "show=Notes")
    assert REGFORECAST(y, None, 7.0, None, "gaps=-") == approx(70)


def test_a_range_of_categories_that_is_one_row_short():
    y, short = ["Sales", 10.0, 20.0, 11.0, 21.0, 12.0, 22.0, 13.0], ["Region", *"NSNSNS"]
    assert "differ in size" in failure(REGFIT(y, short))
    assert "differ in size" in failure(REGBY(y, ["x", *map(float, range(7))], short))


@pytest.mark.parametrize("groups", [("North", "South", "West"), (1, 2, 3)])
def test_a_value_typed_only_in_the_first_row_of_its_group(read, groups):
    cells = [cell for group in groups for cell in (group, None)]
    table = [["Id", "Dose", "y"], *zip("abcdef", cells, [2, 3, 4, 6, 6, 9], strict=True)]
    assert "missing=fill-down" in read(table, "y", "Dose").question
    assert read(table, "y", "Dose", "missing=fill-down") == (6, approx(2.5), "")
    assert read(table, "y", "Dose", "missing=drop").rows == 3
