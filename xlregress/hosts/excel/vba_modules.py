"""The add-in's VBA: every file in `vba/`, and the modules generated beside them."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files

from xlregress.functions import DECLARATIONS
from xlregress.functions.declaration import Declaration
from xlregress.hosts.excel.vba_text import expression, parameters, quoted, wizard_text

BUILT_IN_CATEGORIES = 19  # the wizard numbers ours next
_PRIVATE = ["Option Explicit", "Option Private Module"]


@dataclass(frozen=True)
class Launch:
    """All that the add-in knows of Python, fixed when it is built."""

    command: str
    dll_folder: str
    xlwings_version: str

    def dll_name(self, bits: int) -> str:
        return f"xlwings{bits}-{self.xlwings_version}.dll"


def modules(launch: Launch) -> dict[str, str]:
    """Each module's source, by its file name (.bas or .cls)."""
    written = files("xlregress.hosts.excel") / "vba"
    sources = {file.name: file.read_text("ascii") for file in written.iterdir()}
    declared = DECLARATIONS.values()
    generated = {
        "Installation": _installation(launch),
        "WorksheetFunctions": ["Option Explicit", *_wrappers(declared)],
        # Being private keeps a bare FTEST out of the wizard, and a sheet still reaches REG.FTEST.
        "REG": [*_PRIVATE, *_aliases(declared)],
    }
    for name, lines in generated.items():
        sources[f"{name}.bas"] = "\n".join([f'Attribute VB_Name = "{name}"', *lines, ""])
    return {name: sources[name].replace("\n", "\r\n") for name in sorted(sources)}


def _installation(launch: Launch) -> list[str]:
    def declare(bits: int) -> list[str]:
        return [
            f'Public Const XLWINGS_DLL As String = "{launch.dll_name(bits)}"',
            f'Public Declare PtrSafe Function XLPyDLLActivateAuto Lib "{launch.dll_name(bits)}" '
            "(ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long",
        ]

    return [
        *_PRIVATE,
        *["#If Win64 Then", *declare(64), "#Else", *declare(32), "#End If"],
        *_text_function("ServerCommand", launch.command),
        *_text_function("XlwingsDllFolder", launch.dll_folder),
    ]


def _text_function(name: str, text: str) -> list[str]:
    # A statement for each piece, since VBA limits a line's length and its continuations.
    return [
        "",
        f"Public Function {name}() As String",
        "    Dim built As String",
        *[f"    built = built & {piece}" for piece in expression(text)],
        f"    {name} = built",
        "End Function",
    ]


def _wrappers(declarations: Iterable[Declaration]) -> Iterable[str]:
    for declaration in declarations:
        name = declaration.name
        opening, *body = _wrapper(name, declaration)
        yield from ("", opening)
        yield f"Attribute {name}.VB_Description = {quoted(wizard_text(declaration.help))}"
        yield f'Attribute {name}.VB_ProcData.VB_Invoke_Func = " \\n{BUILT_IN_CATEGORIES + 1}"'
        yield from body


def _aliases(declarations: Iterable[Declaration]) -> Iterable[str]:
    for declaration in declarations:
        if declaration.alias:
            yield from ("", *_wrapper(declaration.alias, declaration))


def _wrapper(name: str, declaration: Declaration) -> list[str]:
    listed = parameters(declaration)
    signature = ", ".join(f"{'Optional ' * p.optional}{p.name} As Variant" for p in listed)
    given = ", ".join(p.name for p in listed)
    is_data = ", ".join(str(p.is_data) for p in listed)
    return [
        f"Public Function {name}({signature}) As Variant",
        f'    {name} = FormulaResult("{declaration.name}", Array({given}), Array({is_data}))',
        "End Function",
    ]
