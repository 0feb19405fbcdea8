import random
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.files.office import converted
from xlregress.files import read_table
from xlregress.sheet.cells.values import CellError
from xlregress.vocabulary.errors import RegressionError

DATA = [["x", "y"], [1, 2.5], [2, 4.5]]
NOTES = [["About"], ["Collected in the spring"]]


@pytest.fixture
def save(tmp_path):
    def save(epoch=None, hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        book.epoch = epoch or book.epoch
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.mark.parametrize("epoch", [None, CALENDAR_MAC_1904])
def test_every_kind_of_cell(save, epoch):
    cells = [1, True, "2,5", "#DIV/0!", "#N/A", " word ", None, "NA", date(2008, 1, 1)]
    cells += [datetime(2008, 1, 1, 18), time(6), timedelta(hours=36)]
    path = save(epoch, Data=[["Title"], [], [None, "n", "x"], *([None, 0, c] for c in cells)])
    table = read_table(path)
    assert (table.source, table.first_row) == ('book.xlsx, sheet "Data"', 4)
    assert table.column(table.find("C")) == [
        *(1, True, 2.5, CellError.DIV0, CellError.NA, "word", None, None),
        *(39448, 39448.75, 0.25, 1.5),
    ]
    assert [type(cell) for cell in table.column(1)[:2]] == [float, bool]


def test_the_sheet_with_the_wanted_columns_is_taken(save):
    path = save(
        Notes=NOTES, Empty=[], Other=[["x", "z"], [1, 2]], Data=DATA, Old=DATA, hidden=["Old"]
    )
    assert read_table(path, wanted=["Y", "X"]).source.endswith('"Data"')
    assert read_table(path, sheet="old").source.endswith('"Old"')
    assert read_table(path, sheet="3").source.endswith('"Other"')
    with pytest.raises(RegressionError, match=r'Several sheets.*--sheet: "Other" or "Data"'):
        read_table(path, wanted=["x"])
    with pytest.raises(RegressionError, match=r'No sheet .* named "Profit".*--sheet'):
        read_table(path, wanted=["Profit"])
    with pytest.raises(RegressionError, match='Did you mean "Data"'):
        read_table(path, sheet="Dta")


def test_a_sheet_of_notes_is_no_rival(save):
    assert read_table(save(Notes=NOTES, Data=DATA)).header == ("x", "y")


def test_formulas_without_values(save):
    table = read_table(save(Notes=NOTES, Data=[["x", "y"], [1, 2], [2, "=A3*2"], [3, "=A4*2"]]))
    assert table.column(0) == [1, 2, 3]
    with pytest.raises(RegressionError, match=r'row 3, "y": .* no saved value'):
        table.column(1)
    with pytest.raises(RegressionError, match="no saved values"):
        read_table(save(Data=[["=1", "=2"], ["=3", "=4"]]))


@pytest.mark.parametrize("calculated", [True, False])
def test_zeros_that_stand_in_for_results(tmp_path, calculated):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 0, 1])
        sheet.write_column("B1", ["y", "=A2*2"])
        sheet.write_formula("B3", "=A3*2", value=2 if calculated else 0)
    if calculated:
        assert read_table(path).column(1) == [0, 2]
    else:
        with pytest.raises(RegressionError, match="no saved value"):
            read_table(path).column(1)


def test_dates_swapped_on_import(save):
    days = [date(2024, 11, 1), date(2024, 12, 1), "13/01/2024", "14/01/2024"]
    table = read_table(save(Data=[["Day", "y"], *([day, 1] for day in days)]))
    with pytest.raises(RegressionError, match=r"row 4.*swapped"):
        table.column(0)


def test_a_stray_cell_in_the_far_corner(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(RegressionError, match="stray cells"):
        read_table(tmp_path / "book.xlsx")


def test_a_workbook_named_as_text(save):
    path = save(Data=DATA)
    assert read_table(path.rename(path.with_suffix(".csv"))).column(1) == [2.5, 4.5]


def test_a_damaged_workbook_is_refused_or_read_rightly(save):
    path = save(Data=DATA)
    whole, chance = path.read_bytes(), random.Random(1)
    for _ in range(200):
        at = chance.randrange(4, len(whole))
        path.write_bytes(chance.choice([whole[:at], whole[:at] + b"\xff" + whole[at + 1 :]]))
        try:
            assert read_table(path).column(1) == [2.5, 4.5]
        except RegressionError as error:
            assert "book.xlsx" in str(error)


@pytest.mark.parametrize("extension", ["xls", "ods", "xlsm"])
def test_formats_saved_by_libreoffice(save, tmp_path, extension):
    cells = ["=1+1", "=1/0", "=NA()", '=""', date(2008, 1, 1), time(6), "0.12"]
    path = save(Data=[["Title"], [], [None, "n", "x"], *([None, 0, cell] for cell in cells)])
    table = read_table(converted(path, extension))
    assert table.first_row == 4
    assert table.column(1) == [2, CellError.DIV0, CellError.NA, None, 39448, 0.25, 0.12]
