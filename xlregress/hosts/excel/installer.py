"""Puts the add-in in the user's XLSTART folder, which Excel trusts and loads as it starts."""

import os
import sys
from pathlib import Path
from zipfile import BadZipFile

from pyopenvba.exceptions import PyOpenVBAError

from xlregress.hosts.excel import xlam
from xlregress.hosts.excel.launch import this_launch
from xlregress.hosts.excel.ribbon import ribbon_xml
from xlregress.hosts.excel.vba_modules import modules
from xlregress.hosts.interpreter import Finding, check_start
from xlregress.vocabulary.errors import RegressionError

FILE_NAME = "xlregress.xlam"
_CURE = 'Close Excel and run "xlregress install excel".'


def write(folder: Path) -> list[str]:
    path = folder / FILE_NAME
    path.write_bytes(xlam.build(modules(this_launch()), ribbon_xml()))
    lines = [f"Wrote {path}, which uses {sys.executable}."]
    if sys.platform != "win32":
        lines += ["Excel on Windows cannot start that Python: to use the add-in, build it there."]
    return lines


def install() -> list[str]:
    folder = _start_folder()
    for finding in _python_findings():
        if not finding.ok:
            raise RegressionError(finding.text)
    folder.mkdir(parents=True, exist_ok=True)
    return [*write(folder), "Restart Excel. Use its Regression tab, or type =REGFIT( in a cell."]


def uninstall() -> list[str]:
    if not is_installed():
        return ["The Excel add-in is not installed."]
    path = _start_folder() / FILE_NAME
    path.unlink()
    return [f"Removed {path}."]


def is_installed() -> bool:
    return sys.platform == "win32" and (_start_folder() / FILE_NAME).exists()


def examine() -> list[Finding]:
    return [*_python_findings(), _add_in_finding(_start_folder() / FILE_NAME)]


def _start_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART")
    raise RegressionError(
        'The Excel add-in needs Windows. On this computer, use "xlregress install calc" for '
        'LibreOffice, or "xlregress report" for a workbook that opens anywhere.'
    )


def _python_findings() -> list[Finding]:
    launch = this_launch()
    dlls = [Path(launch.dll_folder, launch.dll_name(bits)) for bits in (64, 32)]
    missing = [dll for dll in dlls if not dll.exists()]
    found = f"The xlwings DLLs for 32- and 64-bit Excel are in {launch.dll_folder}."
    cure = 'Run "pip install --force-reinstall xlwings", then "xlregress install excel".'
    return [
        Finding(False, f"{missing[0]} is missing. {cure}") if missing else Finding(True, found),
        check_start("xlregress.hosts.excel.udfs"),
    ]


def _add_in_finding(path: Path) -> Finding:
    if not path.exists():
        return Finding(False, f"The Excel add-in is not installed. {_CURE}")
    try:
        current = xlam.holds(path, modules(this_launch()), ribbon_xml())
    except (OSError, BadZipFile, PyOpenVBAError) as error:
        return Finding(False, f"{path} cannot be read ({error}). {_CURE}")
    if current:
        return Finding(True, f"{path} is up to date.")
    return Finding(
        False, f"{path} was built for another Python, or another xlregress or xlwings. {_CURE}"
    )
