"""Builds the .oxt extension: every file in `extension/`, and those generated beside them.

A .py file at the top becomes a UNO component and an .xcu file becomes configuration, such as a
menu. Modules in `pythonpath/` can be imported by every component.
"""

import json
import struct
import sys
import zlib
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from xlregress.functions import DECLARATIONS, CellError
from xlregress.functions.declaration import Argument, Declaration
from xlregress.hosts.calc import menu
from xlregress.hosts.calc.values import sendable
from xlregress.hosts.calc.xcu import group, node, texts, values
from xlregress.hosts.formula_text import READER
from xlregress.hosts.interpreter import SAFE_FLAGS
from xlregress.version import __version__

IDENTIFIER = "org.xlregress"
# Saved documents name each function as this service and the function's name: never change it.
SERVICE = "org.xlregress.Functions"
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_MEDIA_TYPES = {
    # LibreOffice reads a plain-text .idl as a type library, so no SDK is needed.
    ".idl": "application/vnd.sun.star.uno-typelibrary;type=RDB",
    ".py": "application/vnd.sun.star.uno-component;type=Python",
    ".xcu": "application/vnd.sun.star.configuration-data",
}
_READER = Declaration(
    READER,
    "Hands a range to an xlregress function where Calc cannot: one that holds error values, a "
    "whole column, or columns that are not adjacent. It is added by itself where it is needed.",
    "",
    (
        Argument("range", "The cells.", optional=False, is_data=True),
        Argument("beside", f"Another {READER}, to stand on its right.", True, is_data=True),
    ),
    (),
    lambda: None,
)


def build() -> bytes:
    files = _contents()
    files["META-INF/manifest.xml"] = _manifest([name for name in files if "/" not in name]).encode()
    files["description.xml"] = _description().encode()
    built = BytesIO()
    with ZipFile(built, "w", ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(name, content)
    return built.getvalue()


def version() -> str:
    """xlregress's version and a checksum of the contents, by which a stale extension is known."""
    return f"{__version__}.{zlib.crc32(b''.join(_contents().values()))}"


def _contents() -> dict[str, bytes]:
    folder = Path(__file__).with_name("extension")
    written = sorted(path for path in folder.rglob("*.*") if path.suffix != ".pyc")
    settings = {
        "command": [sys.executable, *SAFE_FLAGS, "-m", "xlregress.hosts.calc.worker"],
        "service": SERVICE,
        "functions": list(DECLARATIONS),
        "menu": menu.settings(),
        "value_error": struct.pack("<d", sendable(CellError.VALUE)).hex(),
    }
    return {
        "XFunctions.idl": _interface().encode(),
        "CalcAddIns.xcu": _configuration("CalcAddIns", _wizard_help()).encode(),
        "Addons.xcu": _configuration("Addons", menu.menu_bar()).encode(),
        "Jobs.xcu": _configuration("Jobs", menu.binding_job()).encode(),
        "pythonpath/xlregress_settings.json": json.dumps(settings).encode(),
        **{path.relative_to(folder).as_posix(): path.read_bytes() for path in written},
    }


def _functions() -> dict[str, Declaration]:
    return DECLARATIONS | {READER: _READER}


def _interface() -> str:
    # `any` is the one type that takes ranges, computed arrays, single values and omissions.
    methods = [
        f"  sequence< sequence<any> > {name.lower()}("
        + ", ".join(f"[in] any p{index}" for index in range(len(declaration.arguments)))
        + ");"
        for name, declaration in DECLARATIONS.items()
    ]
    methods.append(
        f"  sequence< sequence<any> > {READER.lower()}"
        "([in] com::sun::star::table::XCellRange p0, [in] any p1);"
    )
    return "\n".join(["module org { module xlregress { interface XFunctions {", *methods, "};};};"])


def _configuration(name: str, content: str) -> str:
    return (
        f'{_XML}<oor:component-data xmlns:oor="http://openoffice.org/2001/registry" '
        f'oor:name="{name}" oor:package="org.openoffice.Office">{content}</oor:component-data>'
    )


def _wizard_help() -> str:
    functions = "\n".join(map(_function_help, _functions().values()))
    return group("AddInInfo", node(SERVICE, group("AddInFunctions", functions)))


def _function_help(declaration: Declaration) -> str:
    parameters = "".join(
        node(f"p{index}", texts(DisplayName=argument.name, Description=argument.help))
        for index, argument in enumerate(declaration.arguments)
    )
    name = declaration.name
    return node(
        name.lower(),
        texts(DisplayName=name, Description=declaration.help, CompatibilityName=name)
        + values(Category="Statistical")
        + group("Parameters", parameters),
    )


def _manifest(names: list[str]) -> str:
    entries = "".join(
        f'<manifest:file-entry manifest:media-type="{_MEDIA_TYPES[Path(name).suffix]}" '
        f'manifest:full-path="{name}"/>'
        for name in names
    )
    return (
        f'{_XML}<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">'
        f"{entries}</manifest:manifest>"
    )


def _description() -> str:
    return (
        f'{_XML}<description xmlns="http://openoffice.org/extensions/description/2006">'
        f'<identifier value="{IDENTIFIER}"/><version value="{version()}"/>'
        '<display-name><name lang="en">xlregress</name></display-name></description>'
    )
