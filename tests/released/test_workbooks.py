"""Workbooks that format version 1 saved, recalculated in Calc by today's extension."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tests.workbooks.reading import InCalc, differences, under, values
from xlregress.functions.example_sheet import Ref

WORKBOOKS = Path(__file__).parent / "workbooks"
SALES, PRICE, ADS, REGION = (np.ravel(Ref(f"{c}2:{c}13").cells) for c in "ABCD")
SENTENCE = 40  # characters; findings and advice may be reworded, but must not go blank


def is_reworded(stored, calculated):
    return isinstance(stored, str) and len(stored) > SENTENCE and len(str(calculated)) > SENTENCE


@pytest.mark.parametrize(
    "name", ["filled_template.xlsx", "ribbon_report.xlsx", "ribbon_report.ods"]
)
def test_every_cell_recalculates_to_what_was_saved(office, tmp_path, name):
    saved = values((WORKBOOKS / name).with_suffix(".xlsx"))
    with InCalc(office, Path(shutil.copy(WORKBOOKS / name, tmp_path))) as calc:
        for sheet, stored in saved.items():
            rows = calc.rows(sheet)
            for i, row in enumerate(stored):
                if row[0] == "Independence":  # the shops are in no order of time
                    assert rows[i][4] == "Not run"
                    stored[i] = rows[i]
            changed = differences(stored, rows)
            assert [cell for cell in changed if not is_reworded(*cell[2:])][:3] == [], sheet


def test_the_filled_template_follows_its_data(office, tmp_path):
    with InCalc(office, Path(shutil.copy(WORKBOOKS / "filled_template.xlsx", tmp_path))) as calc:
        calc.put("Data", 1, 0, [[300.0]])
        line = np.polyfit(ADS, [300, *SALES[1:]], 1)
        assert under(calc.rows("Model"), "Coefficient") == approx(line[::-1])
        below_title = calc.rows("Results")[1:]
        assert under(below_title, "Forecast") == approx(np.polyval(line, [15, 24]))


@pytest.mark.parametrize("name", ["ribbon_report.xlsx", "ribbon_report.ods"])
def test_the_ribbon_report_follows_its_data(office, tmp_path, name):
    with InCalc(office, Path(shutil.copy(WORKBOOKS / name, tmp_path))) as calc:
        calc.put("Sheet1", 1, 0, [[300.0]])
        design = np.column_stack([np.ones(12), PRICE, ADS, REGION == "South"])
        expected = np.linalg.lstsq(design, np.array([300, *SALES[1:]]))[0]
        assert under(calc.rows("Report"), "Coefficient")[:4] == approx(expected)
