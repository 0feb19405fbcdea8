"""What each kind of cell counts as."""

import numpy as np
import pytest

from tests.cases import X, Y
from tests.support import close, column, failure, figures, notes, with_header
from xlregress.functions import REGFIT, REGFORECAST, REGSTATS, CellError

GROUPS = ["b", "A", " B ", "a.", "C", "ｃ"]
SCORES = [20.0, 10.0, 22.0, 12.0, 15.0, 17.0]


@pytest.mark.parametrize(
    "x",
    [
        ["1", "2", 3.0, " 4 ", "5"],
        ["1,0", "2,00", "3", "4", "5,0"],
        ["100%", "200%", "300%", "400%", "500%"],
        [1, 2, 3, 4, 5],
    ],
)
def test_numbers_stored_as_text(x):
    assert REGFIT(Y, x) == REGFIT(Y, X)


def test_dates_stored_as_text_are_serial_numbers():
    days = [f"2024-01-0{day}" for day in range(1, 6)]
    assert REGFIT(Y, days) == REGFIT(Y, [45291 + day for day in X])


def test_an_ambiguous_comma_is_refused():
    sentence = failure(REGFIT(Y, ["1,234", "2,345", "3,456", "4,567", "5,678"]))
    assert "Row 1 of x" in sentence
    assert "1,234" in sentence


@pytest.mark.parametrize("word", ["abc", "-", "12 kg", True])
def test_a_word_among_numbers(word):
    x = ["Dose", 1.0, 2.0, word, 4.0, 5.0]
    assert f'Row 4 of "Dose" in x holds "{str(word).upper() if word is True else word}"' in failure(
        REGFIT(["y", *Y], x)
    )


@pytest.mark.parametrize("mark", ["-", "<LOD"])
def test_a_frequent_mark_does_not_make_categories(mark):
    assert mark in failure(REGFIT(Y, [1.5, mark, mark, mark, 2.5]))


def test_categories_ignore_case_and_outer_spaces():
    table = REGFIT(SCORES, GROUPS)
    assert column(table, "Term") == ["Intercept", "x[b]", "x[C]"]
    assert column(table, "Coefficient") == close([11, 10, 5])


@pytest.mark.parametrize("baseline", ["c", "x:C", "x[c]"])
def test_a_chosen_baseline(baseline):
    assert column(REGFIT(SCORES, GROUPS, None, f"baseline={baseline}"), "Coefficient") == close(
        [16, -5, 5]
    )


def test_an_unknown_baseline_lists_the_categories():
    assert "A, b or C" in failure(REGFIT(SCORES, GROUPS, None, "baseline=West"))


def test_numbers_as_categories_sort_by_value():
    table = REGFIT(SCORES, [9.0, 2.0, "9", 2.0, 10.0, 10.0], None, "categorical=x")
    assert column(table, "Term") == ["Intercept", "x[9]", "x[10]"]


def test_a_category_seen_only_in_dropped_rows_is_gone():
    y, groups = [*SCORES, None, 3.0], [*GROUPS, "0 first", False]
    assert REGFIT(y, groups)[:4] == REGFIT(SCORES, GROUPS)[:4]
    table = REGFORECAST(y, groups, ["c", "0 first", "Z"], None, "show=all")
    assert column(table, "Forecast") == [close(16), CellError.NA, CellError.NA]
    assert '"Z"' in notes(table)


def test_a_column_of_names_is_refused():
    assert "names the rows" in failure(REGFIT(Y, list("vwxyz")))


def test_true_and_false_are_one_and_zero_and_no_curve_bends_them():
    flags = [True, False, False, True, True]
    assert REGFIT(Y, flags) == REGFIT(Y, [float(flag) for flag in flags])
    x = with_header(Age=X, Male=flags)
    assert column(REGFIT(["y", *Y], x, "power"), "Term") == ["a", "LN(Age)", "Male"]


def test_false_among_zeros_is_still_missing():
    assert figures(REGSTATS([0.0, 1.0, False, 0.0, 3.0], X))["Observations"] == 4


@pytest.mark.parametrize("row", [0, 2_666, 2_667, 9_999])
@pytest.mark.parametrize("j", range(3))
def test_one_boolean_is_found_among_dummies(row, j):
    x = [[float(i % 2), float(i % 3 == 0), float(i % 5 == 0)] for i in range(10_000)]
    y = [float(i % 7) for i in range(10_000)]
    x[row][j] = False
    assert REGSTATS(y, x, None, "show=Rows dropped") == 1
    x[row][j] = True
    assert f'Row {row + 1} of "x{j + 1}" in x holds "TRUE"' in failure(REGFIT(y, x))


@pytest.mark.parametrize("gap", [None, "", " ", "NA", CellError.NA, False])
@pytest.mark.parametrize("dummies", [0, 1, 6])
@pytest.mark.parametrize(("rows", "row"), [(40, 20), (9_000, 20), (9_000, 8_500)])
def test_a_gap_in_one_column_leaves_true_and_false_in_another(gap, dummies, rows, row):
    random = np.random.default_rng(0)
    y, first = random.normal(size=(2, rows))
    numbers = np.column_stack([first, random.random((rows, 1 + dummies)) < 0.5])
    x = [[a, flag == 1, *rest] for a, flag, *rest in numbers.tolist()]
    x[row][0] = gap
    design = np.delete(np.column_stack([np.ones(rows), numbers]), row, axis=0)
    expected = np.linalg.lstsq(design, np.delete(y, row))[0]
    assert column(REGFIT(y.tolist(), x), "Coefficient") == close(expected)
    x[row + 1][0] = True
    assert f'Row {row + 2} of "x1" in x holds "TRUE"' in failure(REGFIT(y.tolist(), x))


@pytest.mark.parametrize("y", [[3, 5, 4, 9, 7, 8], [0, 1, 0, 1, 1, 1]])
def test_whole_numbers_of_y_are_recognised_in_a_table_with_a_text_gap(y):
    x = [1.5, 2.5, "NA", 4.5, 5.5, 7.5]
    table = REGFIT(y, list(zip(x, y, strict=True)))
    slope, intercept = np.polyfit(x[:2] + x[3:], y[:2] + y[3:], 1)
    assert column(table, "Coefficient") == close([intercept, slope])


def test_odd_cells_deep_in_a_long_range():
    x = [[float(i), float(i * i % 11)] for i in range(20_000)]
    y = [3 + a - b + (a % 3) for a, b in x]
    clean = REGFIT(y[:9000] + y[9001:15000] + y[15001:], x[:9000] + x[9001:15000] + x[15001:])
    x[9000][1], x[15000][0], x[19000][0] = False, "", "19000"
    assert REGFIT(y, x, None, "notes=no") == [close(row, 1e-12) for row in clean]
    x[17000][1] = CellError.NUM
    assert 'Row 17001 of "x2"' in failure(REGFIT(y, x), CellError.NUM)


def test_missing_error_names_the_cell():
    assert "Row 2 has no value for x" in failure(
        REGFIT(Y, [1.0, None, *X[2:]], None, "missing=error")
    )


def test_weights_of_zero_drop_and_negative_ones_fail():
    table = REGFIT(Y, X, None, None, [1.0, 1.0, 0.0, 1.0, 1.0])
    assert column(table, "Standard Error") == close(
        column(REGFIT([2, 4, 4, 5], [1, 2, 4, 5]), "Standard Error")
    )
    assert "weight of 0 was dropped: row 3" in notes(table)
    assert "row 2 is -1" in failure(REGFIT(Y, X, None, None, [1.0, -1.0, 1.0, 1.0, 1.0]))
    assert "row 3" in failure(REGFIT(Y, X, None, None, "1/(x-3)^2"))


@pytest.mark.parametrize(
    ("y", "x", "model", "place"),
    [
        (Y, [1.0, -2.0, *X[2:]], "logarithmic", "LN(x) cannot be computed in row 2, where x is -2"),
        (["Cost", 2.0, 0.0, *Y[2:]], ["x", *X], "power", "Cost is 0 in row 3"),
        (Y, [*X[:4], 0.0], "hyperbolic", "row 5"),
        (Y, [1e200 * value for value in X], "quadratic", "too large"),
    ],
)
def test_values_outside_a_model(y, x, model, place):
    assert place in failure(REGFIT(y, x, model), CellError.NUM)
