"""The structure of a sheet in an .xlsx, with the formulas that no spreadsheet has calculated.

These are searched for, not parsed: an XML parser would take longer than reading the values does.
"""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from xlregress.files.raw import MOST_COLUMNS, position_of
from xlregress.files.structure import Structure

_RELATIONSHIPS = "xl/_rels/workbook.xml.rels"
_FORMULA_CELL = re.compile(
    rb"<c (?P<attributes>[^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>(?P<value>[^<]*)</v>)?"
)
_REFERENCE = re.compile(rb'\br="([A-Z]+)(\d+)"')
_HIDDEN = re.compile(rb"<(?:\w+:)?(row|col) ([^>]*\bhidden=[\"'](?:1|true)[\"'][^>]*)>")
_ATTRIBUTE = re.compile(rb"\b(r|min|max)=[\"'](\d+)")
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell ref=[\"']([A-Z]+)(\d+):[A-Z]+(\d+)")


def xlsx_structure(data: bytes, sheet: str) -> Structure:
    found, empty, zero = Structure(), [], []
    with ZipFile(io.BytesIO(data)) as package:
        if _RELATIONSHIPS not in package.namelist():
            return found
        part, awaits_calculation = _sheet_part(package, sheet)
        for xml in _pieces(package, part):
            _add_layout(found, xml)
            for cell in _FORMULA_CELL.finditer(xml) if b"<f" in xml else ():
                attributes, value = cell.groups()
                if value == b"0":
                    zero.append(attributes)
                elif value or b't="str"' in attributes:  # "" is a result too
                    awaits_calculation = False
                else:
                    empty.append(attributes)
    # Some programs write 0 for every formula, and ask for a calculation on loading.
    references = map(_REFERENCE.search, empty + zero if awaits_calculation else empty)
    found.unsaved = [(int(at[2]) - 1, position_of(at[1].decode()) or 0) for at in references if at]
    return found


def _add_layout(found: Structure, xml: bytes) -> None:
    for tag, attributes in _HIDDEN.findall(xml) if b"hidden=" in xml else ():
        numbers = {name: int(value) for name, value in _ATTRIBUTE.findall(attributes)}
        if tag == b"row":
            found.hidden_rows.add(numbers[b"r"] - 1)
        else:
            found.hidden_columns.update(
                range(numbers[b"min"] - 1, min(numbers[b"max"], MOST_COLUMNS))
            )
    for left, top, bottom in _MERGED.findall(xml) if b"mergeCell" in xml else ():
        found.merged.append((range(int(top) - 1, int(bottom)), position_of(left.decode()) or 0))


def _sheet_part(package: ZipFile, sheet: str) -> tuple[str, bool]:
    """Where the sheet is stored, and whether the workbook asks to be calculated on loading."""
    book = fromstring(package.read("xl/workbook.xml"))
    targets = {link.get("Id"): link.attrib for link in fromstring(package.read(_RELATIONSHIPS))}
    entry = {e.get("name"): e.attrib for e in book.iterfind("{*}sheets/{*}sheet")}[sheet]
    link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
    target = targets[link]["Target"]
    asks = any(e.get("fullCalcOnLoad") in ("1", "true") for e in book.iterfind("{*}calcPr"))
    return target[1:] if target.startswith("/") else f"xl/{target}", asks


def _pieces(package: ZipFile, part: str) -> Iterator[bytes]:
    """The part's XML, cut between rows."""
    with package.open(part) as file:
        rest = b""
        while chunk := file.read(2**20):
            whole, mark, rest = (rest + chunk).rpartition(b"row>")
            yield whole + mark
        yield rest
