"""Formulas in an .xlsx that no spreadsheet has calculated, which would pass for blanks or zeros."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from xlregress.files.raw import position_of

_RELATIONSHIPS = "xl/_rels/workbook.xml.rels"
_FORMULA_CELL = re.compile(
    rb"<c (?P<attributes>[^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>(?P<value>[^<]*)</v>)?"
)
_REFERENCE = re.compile(rb'\br="([A-Z]+)(\d+)"')


def unsaved_formulas(data: bytes, sheet: str) -> list[tuple[int, int]]:
    """The row and column, from 0, of each formula on the sheet that has no saved value."""
    with ZipFile(io.BytesIO(data)) as package:
        if _RELATIONSHIPS not in package.namelist():
            return []
        part, awaits_calculation = _sheet_part(package, sheet)
        empty, zero = [], []
        for cell in _formula_cells(package, part):
            attributes, value = cell.groups()
            if value == b"0":
                zero.append(attributes)
            elif value or b't="str"' in attributes:  # "" is a result too
                awaits_calculation = False
            else:
                empty.append(attributes)
    # Some programs write 0 for every formula, and ask for a calculation on loading.
    references = map(_REFERENCE.search, empty + zero if awaits_calculation else empty)
    return [(int(at[2]) - 1, position_of(at[1].decode()) or 0) for at in references if at]


def _sheet_part(package: ZipFile, sheet: str) -> tuple[str, bool]:
    """Where the sheet is stored, and whether the workbook asks to be calculated on loading."""
    book = fromstring(package.read("xl/workbook.xml"))
    targets = {link.get("Id"): link.attrib for link in fromstring(package.read(_RELATIONSHIPS))}
    entry = {e.get("name"): e.attrib for e in book.iterfind("{*}sheets/{*}sheet")}[sheet]
    link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
    target = targets[link]["Target"]
    asks = any(e.get("fullCalcOnLoad") in ("1", "true") for e in book.iterfind("{*}calcPr"))
    return target[1:] if target.startswith("/") else f"xl/{target}", asks


def _formula_cells(package: ZipFile, part: str) -> Iterator[re.Match[bytes]]:
    """Searched for, not parsed: an XML parser would take longer than reading the values does."""
    with package.open(part) as file:
        rest = b""
        while chunk := file.read(2**20):
            cells, _, rest = (rest + chunk).rpartition(b"</c>")
            if b"<f" in cells:
                yield from _FORMULA_CELL.finditer(cells)
            rest = rest[-(2**16) :]  # longer than any one cell with a formula
