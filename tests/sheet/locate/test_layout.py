"""Ranges as people select them give the same fit as clean ones."""

import pytest

from tests.cases import URAL_X, URAL_Y, X, Y
from tests.support import close, column, failure, figures, notes, with_header
from xlregress.functions import REGCORREL, REGDESCRIBE, REGFIT, REGSTATS, CellError

CLEAN = REGFIT(["Weight", *Y], ["Age", *X])


@pytest.mark.parametrize(
    ("above_y", "above_x"),
    [
        (["Table 1", None, "Weight"], [None, None, "Age"]),
        (["Table 1", "Weight"], [None, "Age"]),
        ([None, "Weight"], ["Children", "Age"]),
        (["Report", None, "Weight"], [2024.0, None, "Age"]),
        (["Weight", "kg"], ["Age", "years"]),
        (["Weight", None], ["Age", "years"]),
        (["Weight", "%"], ["Age", None]),
        (["Survey", "", " Weight ", "(kg)"], ["", "", "Age\n", "(years)"]),
        ([None], ["Age"]),
        ([], ["Age"]),
    ],
)
@pytest.mark.parametrize("tail", [0, 1, 20_000])
def test_titles_units_and_empty_tails(above_y, above_x, tail):
    y, x = [*above_y, *Y, *[None] * tail], [*above_x, *X, *[""] * tail]
    assert REGFIT(y, x) == CLEAN
    assert figures(REGSTATS(y, x))["Rows dropped"] == 0


def test_a_missing_mark_is_never_a_header():
    assert figures(REGSTATS(["NA", *Y], [9.0, *X]))["Rows dropped"] == 1


def test_a_gap_under_the_header_is_a_dropped_row():
    for x in (["Age", 9.0, *X], ["Sex", "F", "F", "M", "M", "F", "M"]):
        assert "dropped: row 2" in notes(REGFIT(["Weight", None, *Y], x))


def test_a_word_under_the_header_is_not_units():
    assert 'Row 2 of "Weight"' in failure(REGFIT(["Weight", "lost", *Y], ["Age", 9.0, *X]))


def test_variables_in_rows():
    assert REGFIT([["Weight", *Y]], [["Age", *X]]) == CLEAN
    assert REGFIT(["Weight", *Y], [["Age", *X]]) == CLEAN
    other = [3.0, 1.0, 4.0, 1.0, 5.0]
    assert REGFIT([Y], [X, other]) == REGFIT(Y, list(zip(X, other, strict=True)))
    assert "Column 2 of y" in failure(REGFIT([[2.0, "x", 5.0, 4.0, 5.0]], [X]))


def test_years_as_headers():
    y, x = [2023.0, *Y], [2022.0, *X]
    assert "labels=yes" in failure(REGFIT(y, x))
    assert column(REGFIT(y, x, None, "labels=yes"), "Term") == ["Intercept", "2022"]
    assert figures(REGSTATS(y, x, None, "labels=no"))["Observations"] == 6
    assert (
        figures(REGSTATS([2000.0, 2150.0, 2210.0, 2400.0], [2001.0, 2002.0, 2003.0, 2004.0]))[
            "Observations"
        ]
        == 4
    )


def test_a_number_in_the_header():
    assert column(REGFIT(["Weight", *Y], [2022.0, *X]), "Term") == ["Intercept", "2022"]


@pytest.mark.parametrize(
    ("y", "x"), [(Y, X[:4]), (Y[:4], X), (["Weight", *Y], ["Age", *X[:4]]), (Y, [*X, None, None])]
)
def test_unequal_ranges(y, x):
    assert f"y has {len(y)} rows but x has {len(x)} rows" in failure(REGFIT(y, x))


def test_ragged_rows():
    assert "differ in length" in failure(REGFIT(Y[:3], [[1.0, 2.0], [3.0], [4.0, 5.0, 6.0]]))


@pytest.mark.parametrize("gap", [5.0, None])
def test_y_is_left_out_of_a_whole_table(gap):
    y = [*Y, gap]
    table = REGFIT(["Weight", *y], with_header(Age=[*X, 6.0], Weight=y))
    assert table[:3] == REGFIT(["Weight", *y], ["Age", *X, 6.0])[:3]
    assert '"Weight" is y itself' in notes(table)


def test_equal_headers_are_told_apart():
    x = [["A", "a"], *zip(X, [3.0, 1.0, 4.0, 1.0, 5.0], strict=True)]
    assert column(REGFIT(["y", *Y], x), "Term") == ["Intercept", "A", "a (2)"]


@pytest.mark.parametrize(
    ("last_y", "last_x"),
    [([405.2, 57.89], [384.3, 54.9]), ([None, 405.2], [None, 384.3]), ([405.2], ["Total"])],
)
def test_closing_rows_of_totals_and_means(last_y, last_x):
    table = REGFIT([*URAL_Y, *last_y], [*URAL_X, *last_x])
    assert table[:3] == REGFIT(URAL_Y, URAL_X)
    assert "totals=keep" in notes(table)
    assert REGCORREL([*URAL_Y, *last_y], [*URAL_X, *last_x]) == close(-0.353257, rel=1e-5)


@pytest.mark.parametrize(
    ("y", "x"),
    [
        ([1.0, 2.0, 3.0, 6.0],) * 2,
        ([1.0, 2.0, 3.0, 4.0, 10.0], list("ABABA")),
    ],
)
def test_a_coincidence_is_no_total(y, x):
    assert figures(REGSTATS(y, x))["Observations"] == len(y)


def test_an_error_in_a_header_cell_only_costs_the_name():
    assert column(REGFIT(["Weight", *Y], [CellError.VALUE, *X]), "Coefficient") == close([2.2, 0.6])


def test_an_empty_column_between_others_is_ignored():
    other = [3.0, 1.0, 4.0, 1.0, 5.0]
    x = [["Age", None, "Dose"], *([a, "", b] for a, b in zip(X, other, strict=True))]
    assert REGFIT(["y", *Y], x) == REGFIT(["y", *Y], with_header(Age=X, Dose=other))
    assert REGCORREL(x)[0] == ["", "Age", "Dose"]
    assert column(REGFIT(Y, x[1:], "x3"), "Coefficient") == column(REGFIT(Y, other), "Coefficient")
    assert "not a column" in failure(REGFIT(Y, x[1:], "x1 + x2"))


def test_text_as_y():
    assert "the rest is text too" in failure(REGFIT(["Blood", *"ABOAB"], ["Age", *X]))


def test_a_total_needs_enough_evidence():
    assert REGDESCRIBE([1.0, 2.0, 3.0, 4.0, 10.0], "show=Count") == 5
    assert "totals=drop" in failure(REGFIT([*Y, 20.0]))
    assert "totals=drop" in failure(REGFIT([*URAL_Y, 405.2], [*URAL_X, 60.0]))
    assert REGFIT([*Y, 20.0], [*X, 15.0])[:3] == REGFIT(Y, X)
    assert REGDESCRIBE([*URAL_Y, 405.2], "show=Count") == 7


def test_x_without_y_counts_as_dropped_until_a_long_gap():
    y, x = [*Y, *[None] * 9000], [*X, *[6.0] * 5000, *[None] * 3999, 7.0]
    assert figures(REGSTATS(y, x))["Rows dropped"] == 5000
    assert figures(REGSTATS([*y[:-1], 1.0], x))["Observations"] == 6


NAMES = list("abcdefg")


@pytest.mark.parametrize(
    ("y", "x", "names"),
    [
        ([405.2, None], [384.3, None], [None, "Source: a survey"]),
        ([405.2, None, 57.9, 6.2], [384.3, None, 54.9, 6.3], [None] * 4),
        ([405.2], [54.9], ["Total"]),
        ([57.886], [54.9], ["Average"]),
        ([57.886, 6.2], [54.9, 6.3], ["Mean", "SD"]),
    ],
)
def test_closing_rows_as_people_lay_them_out(y, x, names):
    table = with_header(Name=[*NAMES, *names], Wage=[*URAL_X, *x])
    assert REGFIT(["y", *URAL_Y, *y], table, "Wage")[:3] == REGFIT(
        ["y", *URAL_Y], ["Wage", *URAL_X]
    )
    both = with_header(Name=[*NAMES, *names], Food=[*URAL_Y, *y], Wage=[*URAL_X, *x])
    assert REGDESCRIBE(both, "show=Count") == [[7, 7]]


def test_totals_under_flags_categories_and_weights():
    flags, groups = [True, False] * 3 + [True], list("ppqqppq")
    x = with_header(Wage=[*URAL_X, 384.3], Flag=[*flags, 4.0], Group=[*groups, 7.0])
    found = REGFIT(["y", *URAL_Y, 405.2], x, None, "notes=no", ["w", *[1.0] * 7, "Total"])
    assert found == close(REGFIT(["y", *URAL_Y], x[:-1]))


def test_rows_that_only_resemble_totals_are_kept():
    assert REGDESCRIBE([0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0], "show=Count") == 8
    rated = ["Good", "Poor", "Good", "Poor", "Good", "Poor", "Good", "Average"]
    assert figures(REGSTATS([*URAL_Y, 70.0], rated))["Observations"] == 8
    assert figures(REGSTATS([*Y, 20.0, 9.0, 9.0], [*X, 15.0, 7.0, 8.0]))["Observations"] == 8


@pytest.mark.parametrize("mark", ["<LOD", "ND", "<0.5", "lost"])
def test_a_mark_under_the_header_is_not_units(mark):
    assert f'Row 2 of "Lead" in y holds "{mark}"' in failure(
        REGFIT(["Lead", mark, *Y], ["Site", *"NNSSNS"])
    )
    assert mark in failure(REGDESCRIBE(["Lead", mark, mark, *Y]))


def test_a_filtered_y_is_left_out_of_the_whole_table():
    y = ["Weight", *Y[:4], False]
    assert REGFIT(y, with_header(Weight=Y, Age=X))[:3] == REGFIT(y, ["Age", *X])[:3]


def test_named_variables_in_rows_of_data():
    assert REGCORREL([["Weight", *Y], ["Age", *X]], None, "show=Age, Weight") == close(0.6**0.5)
