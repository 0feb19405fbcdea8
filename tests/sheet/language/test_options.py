import pytest

from tests.cases import X, Y
from tests.support import close, failure
from xlregress.functions import REGCORREL, REGFIT, REGFORECAST, REGSIGMA, REGSTATS, CellError
from xlregress.sheet.language.options import read_options


@pytest.mark.parametrize(
    "options",
    [
        "level=97.5%; intercept=no",
        " LEVEL = 97,5 ;Intercept=NO;",
        "level=0,975, intercept=false",
        "level=.975\nintercept=0",
        [["Level", 0.975], ["intercept", False], [None, None], ["se", None]],
        [["Option", "Value"], ["level", 97.5], ["intercept", "no"]],
        ["level=97.5", "intercept=no"],
    ],
)
def test_spellings(options):
    read = read_options(options)
    assert (read.level, read.settings.intercept) == (0.975, False)


def test_brackets_quote_a_name():
    assert read_options("categorical=[a; b=c, d], e; notes=no").categorical == ("a; b=c, d", "e")


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ("intercpt=no", 'Did you mean "intercept"'),
        ("se=HC9", 'Did you mean "HC'),
        ("level=150", "between 0 and 1"),
        ("level=1", "between 0 and 1"),
        ("intercept=maybe", "yes or no"),
        ("level", "needs a value"),
        ("level=90; level=99", "twice"),
        ("power", "is a model"),
        ("se=cluster", "cluster=<name>"),
        ("se=HC1; lags=2", "se=newey-west"),
        ("tau=0.9", 'cannot use "tau"'),
        ("categorical=Town", "not a column"),
        (0.99, "no name"),
    ],
)
def test_mistakes_name_their_cure(options, cure):
    assert cure in failure(REGFIT(Y, X, None, options), CellError.VALUE)


def test_one_range_of_options_serves_every_function():
    shared = "residuals=yes; correlation=pearson; replicates=3; form=excel; level=95"
    assert REGFIT(Y, X, None, shared) == REGFIT(Y, X)
    assert REGCORREL(Y, X, shared + "; se=HC3") == close(0.6**0.5)


def test_no_intercept_is_refused_on_a_log_scale():
    assert "Remove the option" in failure(REGFIT(Y, X, "power", "intercept=no"))


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("x, Coefficient", close(0.6)),
        ("coefficient", [[close(2.2)], [close(0.6)]]),
        ("x, Intercept, Term", [["x"], ["Intercept"]]),
        ("x, Upper, Lower 90%", [close([1.265632, -0.065632], rel=1e-5)]),
        ("x, Lower 95%", CellError.VALUE),
        ("Notes", ""),
    ],
)
def test_show(show, expected):
    assert REGFIT(Y, X, None, f"level=90; show={show}") == expected


def test_show_in_a_square_table_and_of_names_with_commas():
    assert REGCORREL(list(zip(X, Y, strict=True)), None, "show=x1, x2") == close(0.6**0.5)
    assert REGFIT(Y, X, "LAG(x, 1)", "show=LAG(x, 1), Coefficient") == close(0.2)


def test_notes_follow_the_table_and_can_be_left_out():
    y = [None, *Y[1:]]
    table = REGSTATS(y, X)
    assert table[-1] == ["Note: 1 row with no y was dropped: row 1.", ""]
    assert REGSTATS(y, X, None, "notes=no") == table[:-1]
    assert REGSIGMA(y, X, None, "show=notes") == table[-1][0].removeprefix("Note: ")


def test_single_values_fail_as_single_values():
    short = X[:4]
    assert REGSIGMA(Y, short) is CellError.VALUE
    assert REGFORECAST(Y, short, 6.0) is CellError.VALUE
    assert REGCORREL(Y, short) is CellError.VALUE
    assert REGFIT(Y, short, None, "show=Coefficient") is CellError.VALUE
    assert REGFIT(Y, X, None, [["levle", 9.0], ["show", "x"]]) is CellError.VALUE
    assert REGSIGMA(Y, short, None, "show=Notes") == failure(REGFIT(Y, short, None, "show=all"))
    assert "R Square" in REGSTATS(Y, X, None, "show=all")[4]
