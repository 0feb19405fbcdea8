"""Builds the .xlam file: the VBA project, the function wizard's help and the ribbon."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from pyopenvba import ExcelFile
from pyopenvba.vba import VBAModuleKind

from xlregress.functions import DECLARATIONS
from xlregress.functions.declaration import Declaration
from xlregress.hosts.excel.vba_modules import BUILT_IN_CATEGORIES
from xlregress.hosts.excel.vba_text import CATEGORY, wizard_text

_PROPERTIES = """<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<cp:coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties">\
<dc:title>xlregress</dc:title><dc:description>Regression and correlation analysis</dc:description>\
</cp:coreProperties>"""
_RIBBON_PART = "customUI/customUI14.xml"
_RIBBON_RELATIONSHIP = (
    f'<Relationship Id="ribbon" Target="{_RIBBON_PART}" '
    'Type="http://schemas.microsoft.com/office/2007/relationships/ui/extensibility"/>'
)


def build(modules: dict[str, str], ribbon: str) -> bytes:
    """`modules` are sources by file name; `ribbon` is XML in the 2009/07 customUI namespace."""
    parts = _with_project(modules)
    parts["docProps/core.xml"] = _PROPERTIES.encode()
    categories = (
        f'<functionGroups builtInGroupCount="{BUILT_IN_CATEGORIES}">'
        f'<functionGroup name="{CATEGORY}"/></functionGroups>'
    )
    _insert(parts, "xl/workbook.xml", categories, after="</sheets>")
    _insert(parts, "xl/workbook.xml", _argument_help(), after="<extLst>")
    parts[_RIBBON_PART] = ribbon.encode()
    _insert(parts, "_rels/.rels", _RIBBON_RELATIONSHIP, after='/relationships">')
    built = BytesIO()
    with ZipFile(built, "w", ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return built.getvalue()


def holds(path: Path, modules: dict[str, str], ribbon: str) -> bool:
    """Whether the add-in at `path` was built from these."""
    with ZipFile(path) as package:
        if _RIBBON_PART not in package.namelist() or package.read(_RIBBON_PART) != ribbon.encode():
            return False
    with ExcelFile(path) as add_in:
        found = add_in.vba_modules()
    # Saving rewrites the attribute lines at the top of a class module.
    return all(
        found.get(Path(name).stem, "").endswith(source[source.index("Option Explicit") :])
        for name, source in modules.items()
    )


def _with_project(modules: dict[str, str]) -> dict[str, bytes]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "blank.xlam")
        with ExcelFile.create_new(path) as add_in:
            project = add_in.vba_project()
            project.delete_module("Module1")
            for file_name, source in modules.items():
                name, _, suffix = file_name.partition(".")
                if name in project.module_names():  # ThisWorkbook
                    add_in.set_module(name, source)
                else:
                    kind = VBAModuleKind.other if suffix == "cls" else VBAModuleKind.standard
                    project.add_module(name, source, kind=kind)
            add_in.save()
        with ZipFile(path) as package:
            return {name: package.read(name) for name in package.namelist()}


def _insert(parts: dict[str, bytes], name: str, xml: str, *, after: str) -> None:
    # As text: an XML library would drop the unused prefixes that mc:Ignorable names.
    before, rest = parts[name].decode().split(after, 1)
    parts[name] = (before + after + xml + rest).encode()


def _argument_help() -> str:
    return (
        '<ext uri="{8193D73E-4604-4355-AFF4-8A2333D13BE4}" '
        'xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main">'
        f"<x14:definedNames>{''.join(map(_described, DECLARATIONS.values()))}</x14:definedNames>"
        "</ext>"
    )


def _described(declaration: Declaration) -> str:
    descriptions = "".join(
        f'<x14:argumentDescription index="{index}">{escape(wizard_text(argument.help))}'
        "</x14:argumentDescription>"
        for index, argument in enumerate(declaration.arguments)
    )
    return (
        f'<x14:definedName name="{declaration.name}">'
        f'<x14:argumentDescriptions count="{len(declaration.arguments)}">{descriptions}'
        "</x14:argumentDescriptions></x14:definedName>"
    )
