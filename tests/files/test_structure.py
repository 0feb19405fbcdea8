"""What a workbook hides or merges."""

import openpyxl
import pytest
from pytest import approx

from tests.files.office import converted
from tests.sheet.locate.sheets import as_file, saved
from tests.workbooks.reading import text_of, values
from xlregress.cli import main

STAFF = "y,x,Salary / 2,1,71001 / 4,2,52002 / 90,7,99009 / 5,3,63003 / 4,4,84004 / 5,5,45005"


@pytest.fixture(params=["xlsx", "xls", "ods"])
def stored(request, tmp_path):
    def stored(table, change):
        path = saved(table, tmp_path / "data.xlsx")
        book = openpyxl.load_workbook(path)
        change(book.active)
        book.save(path)
        return path if request.param == "xlsx" else converted(path, request.param)

    return stored


def hide(sheet):
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[4].hidden = True


def test_a_merged_cell_holds_for_all_its_rows(stored):
    def merge(sheet):
        for row in (2, 4, 6):
            sheet.merge_cells(f"A{row}:A{row + 1}")

    path = stored("Dose,y / 1,2 / ,3 / 2,4 / ,6 / 3,6 / ,9", merge)
    assert as_file(path, "y", ["Dose"]) == (6, approx(2.5), "")


def test_hidden_cells_are_used_only_when_asked_for(stored):
    path = stored(STAFF, hide)
    assert as_file(path, "y", []) == (5, approx(0.6), "")
    assert as_file(path, "y", ["Salary"]).rows == 5
    assert as_file(path, "y", ["x"], hidden="keep").rows == 6


@pytest.mark.parametrize("command", [["report"], ["fill", "multiple_regression"]])
def test_nothing_hidden_is_copied_into_the_workbook(tmp_path, command, capsys):
    path, out = saved(STAFF, tmp_path / "data.xlsx"), tmp_path / "out.xlsx"
    book = openpyxl.load_workbook(path)
    hide(book.active)
    book.save(path)
    with pytest.raises(SystemExit) as stop:
        main([*command, str(path), "--y", "y", "-o", str(out)])
    assert stop.value.code == 0
    assert "Row 4 was left out as hidden" in capsys.readouterr().out
    sheets = values(out).values()
    assert not any("Salary" in text_of(sheet) for sheet in sheets)
    assert not {90, 71001, 99009} & {cell for sheet in sheets for row in sheet for cell in row}
