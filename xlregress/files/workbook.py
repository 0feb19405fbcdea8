"""Workbooks: .xlsx, .xlsm, .xls and .ods."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import python_calamine as calamine

from xlregress.files.raw import RawCell, RawSheet, Unsaved
from xlregress.files.unsaved import unsaved_formulas
from xlregress.sheet.cells.grids import name_key
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import suggestion

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (BadZipFile, zlib.error, ParseError, KeyError, OSError, EOFError, NotImplementedError)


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
            unsaved = unsaved_formulas(self._data, name) if self._data.startswith(_ZIP) else []
        for row, column in unsaved:
            rows.extend([] for _ in range(row + 1 - len(rows)))
            rows[row].extend([None] * (column + 1 - len(rows[row])))
            rows[row][column] = Unsaved()
        is_ods = b"opendocument" in self._data[:100]
        return RawSheet(f'{self._name}, sheet "{name}"', rows, leap_1900=not is_ods)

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
