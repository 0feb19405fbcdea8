"""REGDATA shows what became of each row."""

from tests.support import column
from xlregress.functions import REGDATA

Y = ["Shops", "Sales", "k$", 20.5, 41.0, 53.0, 47.0, 58.5, 220.0]
X = [None, "Price", "$", 1.0, 2.0, None, 4.0, 5.5, 12.5]


def test_every_row_has_a_status_and_those_left_out_a_reason():
    table = REGDATA(Y, X)
    assert column(table, "Row") == list(range(1, 10))
    assert list(zip(column(table, "Status"), column(table, "Reason"), strict=True)) == [
        ("left out", "a title"),
        ("header", ""),
        ("header", "units"),
        *[("used", "")] * 2,
        ("left out", "no Price"),
        *[("used", "")] * 2,
        ("left out", "a total or other summary"),
    ]


def test_values_are_shown_as_they_were_read():
    table = REGDATA(["Sales", "$1,200.50", 900.0, 700.0], ["Area", "north", "North", "south"])
    assert column(table, "Sales")[1:] == [1200.5, 900, 700]
    assert column(table, "Area")[1:] == ["north", "north", "south"]


def test_the_options_overrule_the_guess():
    assert column(REGDATA(Y, X, None, "totals=keep"), "Status")[8] == "used"
