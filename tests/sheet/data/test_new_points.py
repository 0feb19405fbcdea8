import pytest

from tests.cases import X, Y
from tests.support import close, column, failure, notes, with_header
from xlregress.functions import REGFORECAST, CellError

# y = 1 + 2A + 3C
PLANE = (["y", 6.0, 5.0, 16.0, 12.0, 23.0], with_header(A=X, B=list("vwxyz"), C=[1.0, 0, 3, 1, 4]))


@pytest.mark.parametrize(
    "new",
    [
        [[10.0, 2.0]],
        [10.0, 2.0],
        [[10.0, "text", 2.0]],
        [["c", "A"], [2.0, 10.0]],
        [["A", "D", "C"], [10.0, None, 2.0], [None] * 3],
    ],
)
def test_one_point_by_position_or_by_name(new):
    assert REGFORECAST(*PLANE, new, "A + C") == close(27)


def test_the_result_lies_as_new_x_does():
    assert REGFORECAST(Y, X, [6.0, 7.0]) == [[close(5.8)], [close(6.4)]]
    assert REGFORECAST(Y, X, [[6.0, 7.0]]) == [close([5.8, 6.4])]
    assert REGFORECAST([Y], [X], [["Next", 6.0, 7.0]]) == [close([5.8, 6.4])]
    assert REGFORECAST(Y, None, ["Month", "6"]) == close(5.8)
    assert REGFORECAST([PLANE[0][1:]], [X, [1.0, 0, 3, 1, 4]], [[10.0, 0.0], [2.0, 0.0]]) == [
        close([27, 1])
    ]


def test_a_point_without_a_forecast_does_not_spoil_the_others():
    table = REGFORECAST(Y, X, [None, -1.0, 1.0], "logarithmic", "show=all")
    assert [cell is CellError.NA for cell in column(table, "Forecast")] == [True, True, False]
    assert "#N/A" in notes(table)
    assert REGFORECAST(Y, X, None) is CellError.NA


@pytest.mark.parametrize(
    ("new", "cure"),
    [
        ([["A", "D"], [1.0, 2.0]], "no column headed C"),
        ([[1.0, 2.0, 3.0, 4.0]] * 2, "the model needs 2: A and C"),
        ([[1.0, 2.0], [1.0, "two"]], 'Row 2 of "x2" in new_x'),
    ],
)
def test_mistakes(new, cure):
    assert cure in failure(REGFORECAST(*PLANE, new, "A + C", "show=all"))


@pytest.mark.parametrize("first", ["tbc", "-", "1O", "Price"])
def test_a_stray_word_on_top_is_no_header(first):
    assert first in failure(REGFORECAST(["y", *Y], ["Ads", *X], [first, 6.0, 7.0]))


def test_a_header_may_add_to_the_name():
    assert REGFORECAST(["y", *Y], ["Ads", *X], ["Planned ads", 6.0]) == close(5.8)
    assert REGFORECAST(["y", *Y], ["Ads", *X], ["x", 6.0]) == close(5.8)


def test_headers_say_which_way_new_x_lies():
    turned = [[PLANE[0]], list(zip(*PLANE[1], strict=True))]
    assert REGFORECAST(*turned, [["A", "C"], [10.0, 2.0], [0.0, 0.0]], "A + C") == close(
        [[27], [1]]
    )
    assert REGFORECAST(*PLANE, [["A", 10.0, 0.0], ["C", 2.0, 0.0]], "A + C") == close([[27, 1]])
