"""A cell means what its writer meant, or is asked about: in a range and in a file alike."""

import numpy as np
import pytest
from pytest import approx

from tests.sheet.locate.sheets import grid, saved
from tests.support import failure, figures, notes
from xlregress import RegressionError
from xlregress.functions import REGFIT, REGSTATS, CellError
from xlregress.workbooks.from_file import DataFile, study_of

Y = [10, 12, 20, 22, 15, 17]


@pytest.fixture(params=["range", ".csv", ".xlsx"])
def fit(request, tmp_path):
    """Gives the rows used and R², or the question."""

    def fit(y, x, options=""):
        rows = grid([["y", "x"], *map(list, zip(y, x, strict=True))])
        if request.param == "range":
            found = REGSTATS([row[:1] for row in rows], [row[1:] for row in rows], None, options)
            if isinstance(found[0][0], CellError):
                return found[0][1]
            return figures(found)["Observations"], figures(found)["R Square"]
        try:
            path = saved(rows, tmp_path / f"data{request.param}")
            found = study_of(DataFile(path), "y", ["x"], options=options).analysis.fit
        except RegressionError as error:
            return str(error)
        return found.observations, found.r_squared

    return fit


def line(y, x):
    return len(y), approx(np.corrcoef(y, x)[0, 1] ** 2)


@pytest.mark.parametrize("mark", ["..", ":", "***", "…", "...", "n.a."])
def test_a_statistical_offices_mark_is_a_gap(fit, mark):
    assert fit([2, 4, mark, 5, 4, 5], [1, 2, 9, 3, 4, 5]) == (5, approx(0.6))


@pytest.mark.parametrize("groups", ["NA NA EU EU AS AS", "Na Na K K Ca Ca", "AA AA Aa Aa aa aa"])
def test_short_codes_are_categories(fit, groups):
    assert fit(Y, groups.split()) == (6, approx(0.943396))


def test_na_among_words_is_missing(fit):
    assert fit(Y, ["NA", "NA", "male", "male", "female", "female"])[0] == 4


def test_case_is_ignored_in_words_unless_it_is_kept(fit):
    regions = ["north", "North", "south", "south", "north", "North"]
    assert fit(Y, regions)[1] == approx(75 / 106)
    assert fit(Y, regions, "case=keep")[1] == approx(79 / 106)
    assert '"North"' in notes(REGFIT(Y, regions))
    assert fit(Y, ["AA", "aa", "B", "B", "Aa", "aa"], "case=ignore")[1] == approx(75 / 106)


def test_race_times_are_minutes_and_seconds(fit):
    times, km = ["52:10", "58:45", "1:01:20", "49:05"], [10, 11, 13, 9]
    assert fit(times, km) == line([3130, 3525, 3680, 2945], km)


@pytest.mark.parametrize(
    ("x", "asked"),
    [
        ("23:57 23:58 23:59 00:00 00:01", "midnight"),
        ("24-03-25 24-03-26 24-03-27 24-03-28 24-03-29", "year"),
        ("Mar-25 Mar-26 Mar-27 Mar-28 Mar-29", "year"),
        ("12% 15 9% 11% 14%", "15"),
        ("$100 €90 $80 $70 $75", "€90"),
    ],
)
def test_a_doubt_is_a_question(fit, x, asked):
    assert asked in fit(Y[:5], x.split())


def test_months_written_with_a_point_are_never_decimals(fit):
    months = [f"{month:02}.2023" for month in (10, 11, 12)] + ["01.2024", "02.2024", "03.2024"]
    found = fit(Y, months)
    assert "01.2024" in found or found == line(Y, [0, 31, 61, 92, 123, 152])


def test_a_text_that_may_be_a_thousand_times_as_large(tmp_path):
    assert "1.020" in failure(REGFIT([1, 2, 3, 5], [950.0, 870.0, "1.020", 910.0]))
    (tmp_path / "d.csv").write_text("y;x\n1;950\n2;1,250\n3;870\n5;910\n")
    with pytest.raises(RegressionError, match=r"1,250.*--decimal"):
        study_of(DataFile(tmp_path / "d.csv"), "y", ["x"])


def test_a_code_for_a_gap_is_asked_about_and_both_answers_work(fit):
    y, x = [10.1, 10.4, -999, 10.9, 11.2, 11.1, 11.8, -999, 12.3, 12.4], list(range(1, 11))
    assert "gaps=-999" in fit(y, x)
    assert fit(y, x, "gaps=-999") == (8, approx(0.973376))
    assert fit(y, x, "gaps=none") == line(y, x)


def test_options_that_could_mean_two_things():
    assert "1000" in failure(REGFIT(Y, [1, 2, 4, 3, 6, 5], None, "method=ridge; lambda=1,000"))
    assert "level=95%" in failure(REGFIT(Y, [1, 2, 4, 3, 6, 5], None, "level=0.05"))
