"""What a sheet holds besides values, which python-calamine does not tell."""

import io
from dataclasses import dataclass, field
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

import xlrd

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Structure:
    """Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[range, int]] = field(default_factory=list)  # rows, and the first column
    unsaved: list[tuple[int, int]] = field(default_factory=list)  # formulas with no value


def xls_structure(data: bytes, name: str) -> Structure:
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    return Structure(
        {row for row, look in sheet.rowinfo_map.items() if look.hidden},
        {column for column, look in sheet.colinfo_map.items() if look.hidden},
        [(range(top, end), left) for top, end, left, _ in sheet.merged_cells],
    )


def ods_structure(data: bytes, name: str) -> Structure:
    with ZipFile(io.BytesIO(data)) as package:
        content = package.read("content.xml")
    found = Structure()
    if b":visibility=" not in content and b"rows-spanned" not in content:
        return found
    row = column = across = 0
    is_wanted = False
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        tag = element.tag.removeprefix(_TABLE)
        if event == "start":
            if tag == "table":
                is_wanted = element.get(f"{_TABLE}name") == name
            continue
        is_hidden = element.get(f"{_TABLE}visibility", "visible") != "visible"
        columns = int(element.get(f"{_TABLE}number-columns-repeated", 1))
        if not is_wanted:
            element.clear()
        elif tag == "table-column":
            found.hidden_columns.update(range(column, column + columns) if is_hidden else ())
            column += columns
        elif tag == "table-row":
            rows = int(element.get(f"{_TABLE}number-rows-repeated", 1))
            found.hidden_rows.update(range(row, row + rows) if is_hidden else ())
            row, across = row + rows, 0
            element.clear()
        elif tag in ("table-cell", "covered-table-cell"):
            if (height := int(element.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                found.merged.append((range(row, row + height), across))
            across += columns
    return found
