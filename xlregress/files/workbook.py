"""Workbooks: .xlsx, .xlsm, .xls and .ods."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import python_calamine as calamine
from xlrd import XLRDError

from xlregress.files.raw import RawCell, RawSheet, Unsaved
from xlregress.files.structure import Structure, ods_structure, xls_structure
from xlregress.files.xlsx_parts import xlsx_structure
from xlregress.sheet.cells.grids import name_key
from xlregress.sheet.cells.values import ERRORS, CellError
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import suggestion

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    BadZipFile,
    zlib.error,
    ParseError,
    KeyError,
    OSError,
    EOFError,
    NotImplementedError,
    XLRDError,
)


def is_workbook(path: Path) -> bool:
    """Judged by the contents: exports often call a text file .xls."""
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _COMPOUND_FILE)


class Workbook:
    """A workbook whose sheets are read when asked for."""

    def __init__(self, path: Path) -> None:
        self._name = path.name
        self._data = path.read_bytes()
        with self._explained():
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(self._data))
        sheets = [
            s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]

    def find(self, typed: str) -> str:
        """The sheet with that name, or else that number."""
        if typed in self.names:
            return typed
        for name in self.names:
            if name_key(name) == name_key(typed):
                return name
        for number, name in enumerate(self.visible, 1):
            if typed.strip() == str(number):
                return name
        raise RegressionError(
            f'{self._name} has no sheet "{typed}". {suggestion(typed, self.names)}'
        )

    def read(self, name: str) -> RawSheet:
        with self._explained():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            rows = cast(
                "list[list[RawCell]]",
                sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True),
            )
            del sheet
            structure = self._structure(name)
        for cells in rows:
            if calamine.CellError in map(type, cells):
                cells[:] = map(_plain, cells)
        for row, column in structure.unsaved:
            rows.extend([] for _ in range(row + 1 - len(rows)))
            rows[row].extend([None] * (column + 1 - len(rows[row])))
            rows[row][column] = Unsaved()
        for merged, column in structure.merged:
            _fill_down(rows, merged, column)
        return RawSheet(
            f'{self._name}, sheet "{name}"',
            rows,
            leap_1900=not self._is_ods,
            hidden_rows=frozenset(structure.hidden_rows),
            hidden_columns=frozenset(structure.hidden_columns),
        )

    @property
    def _is_ods(self) -> bool:
        return b"opendocument" in self._data[:100]

    def _structure(self, name: str) -> Structure:
        if self._is_ods:
            return ods_structure(self._data, name)
        return (xlsx_structure if self._data.startswith(_ZIP) else xls_structure)(self._data, name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except calamine.PasswordError:
            raise RegressionError(
                f"{self._name} is protected by a password. Save a copy without one."
            ) from None
        except (calamine.CalamineError, *_DAMAGE) as error:
            if "limit exceeded" in str(error):
                raise RegressionError(
                    f"A sheet of {self._name} spans too many cells to read. "
                    "Clear any stray cells far from the table, or copy the table to a new workbook."
                ) from None
            raise RegressionError(
                f"{self._name} is damaged or is not a workbook. "
                "Open it in a spreadsheet and save it again as .xlsx or .csv."
            ) from error


def _plain(cell: Any) -> RawCell:
    is_error = isinstance(cell, calamine.CellError)
    return ERRORS.get(cell.value, CellError.VALUE) if is_error else cell


def _fill_down(rows: list[list[RawCell]], merged: range, column: int) -> None:
    """A cell that is merged over several rows holds for each that has anything else."""
    if len(merged) > 1 and merged.start < len(rows) and column < len(rows[merged.start]):
        for row in rows[merged.start + 1 : merged.stop]:
            if column < len(row) and any(cell is not None for cell in row):
                row[column] = rows[merged.start][column]
