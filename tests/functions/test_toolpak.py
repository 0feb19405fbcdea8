"""Against the cells that Excel's Analysis ToolPak saved in public workbooks."""

import json

import openpyxl
import pytest
from openpyxl.utils import range_boundaries

from tests.support import close, is_note, rows_by_label, shared_data
from xlregress import functions as f


def saved(tool):
    """Each of a tool's outputs: its description, a reader of its data, and its top-left corner."""
    folder, found = shared_data("toolpak"), []
    for entry in json.loads((folder / "manifest.json").read_text()):
        for output in (output for output in entry["outputs"] if output["tool"] == tool):
            found.append((output, openpyxl.load_workbook(folder / entry["file"], data_only=True)))
    assert found
    return found


def data_range(book, output, key):
    left, top, right, bottom = range_boundaries(output[key])
    sheet = book[output["data_sheet"]]
    return list(sheet.iter_rows(top - 1, bottom, left, right, values_only=True))


def block(book, output, rows, columns):
    left, top, *_ = range_boundaries(output["top_left"])
    sheet = book[output["sheet"]]
    return list(sheet.iter_rows(top, top + rows - 1, left, left + columns - 1, values_only=True))


def test_regression_cell_for_cell():
    for output, book in saved("Regression"):
        chosen = output["options"]
        options = [
            ["level", chosen["confidence"]],
            ["residuals", chosen["residuals"]],
            ["probability", chosen["probability_output"]],
        ]
        y, x = (data_range(book, output, key) for key in ("y_range", "x_range"))
        ours = f.REGSUMMARY(y, x, None, options)
        assert len(ours) == 17 + output["k"] + chosen["residuals"] * (6 + output["n"])
        for row, excel in zip(ours, block(book, output, len(ours), 9), strict=True):
            assert row == close(["" if cell is None else cell for cell in excel])


@pytest.mark.parametrize(
    ("tool", "function"), [("Correlation", f.REGCORREL), ("Covariance", f.REGCOVAR)]
)
def test_matrices_with_gaps(tool, function):
    for output, book in saved(tool):
        ours = [row for row in function(data_range(book, output, "x_range")) if not is_note(row)]
        excel = block(book, output, 9, 9)
        assert ours[0][1:] == list(excel[0][1:])
        for i in range(1, 9):
            assert ours[i][: i + 1] == close(list(excel[i][: i + 1]))
            assert ours[i] == [row[i] for row in ours]


def test_two_variances():
    for output, book in saved("F-Test Two-Sample"):
        ours = f.REGVARTEST(*(data_range(book, output, key) for key in ("variable1", "variable2")))
        _, _, (_, *names), *excel = block(book, output, 10, 3)
        assert ours[0][1:] == names
        for label, *values in excel:
            expected = ["" if value is None else value for value in values]
            assert list(rows_by_label(ours)[label].values()) == close(expected)
