"""The built add-in, checked without running it."""

import re
import subprocess
import sys
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from pyopenvba import ExcelFile
from pyvbaanalysis import ModuleInput, ModuleSymbolKind, analyze_project, analyze_workbook
from pyvbaanalysis.lexer.keyword_table import RESERVED_IDENTIFIERS

from xlregress import RegressionError, hosts
from xlregress.functions import DECLARATIONS
from xlregress.functions.declaration import Argument, Declaration
from xlregress.hosts.excel import launch, xlam
from xlregress.hosts.excel.ribbon import ribbon_xml
from xlregress.hosts.excel.vba_modules import Launch, modules
from xlregress.hosts.excel.vba_text import parameters, wizard_text

LAUNCH = Launch("python", "C:\\Python", "1.0")


@pytest.fixture(scope="module")
def add_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "new folder"
    hosts.install("excel", to=folder)
    return folder / "xlregress.xlam"


def test_the_project_is_sound_and_its_vba_has_no_diagnostics(add_in):
    with ExcelFile(add_in) as file:
        assert file.validate() == []
        sources = file.vba_modules()
    assert {name: found for name, found in analyze_workbook(add_in).items() if found} == {}
    for source in sources.values():
        assert source.isascii()
        assert max(map(len, source.splitlines())) < 1024


def test_the_32_bit_branch_has_no_diagnostics():
    sources = {
        name: text.replace("#If Win64", "#If False") for name, text in modules(LAUNCH).items()
    }
    assert 'Lib "xlwings32-1.0.dll"' in sources["Installation.bas"].partition("#Else")[2]
    inputs = [
        ModuleInput(name.removesuffix(".bas"), ModuleSymbolKind.STANDARD, source)
        for name, source in sources.items()
        if name.endswith(".bas")
    ]
    assert not any(analyze_project(inputs).values())


def test_the_wizard_lists_the_declared_functions_with_their_help(add_in):
    with ExcelFile(add_in) as file:
        public = [s for s in file.vba_modules().values() if "Option Private Module" not in s]
    assert re.findall(r"Public Function (\w+)", "".join(public)) == list(DECLARATIONS)
    assert re.findall(r'(\w+)\.VB_Description = ".', "".join(public)) == list(DECLARATIONS)
    with ZipFile(add_in) as package:
        workbook = ElementTree.fromstring(package.read("xl/workbook.xml"))
        ElementTree.fromstring(package.read("docProps/core.xml"))
    described = {
        name.get("name"): [text.text for text in name[0]]
        for name in workbook.iterfind(".//{*}definedName")
    }
    assert described == {
        name: [wizard_text(argument.help) for argument in declaration.arguments]
        for name, declaration in DECLARATIONS.items()
    }


def test_help_is_spelt_out_in_ascii():
    assert wizard_text("σy·√(1−r²) at the café") == "sigma_y*sqrt(1-r^2) at the cafe"
    assert len(wizard_text("σ " * 100)) == 255


def test_no_reserved_word_becomes_a_parameter():
    arguments = tuple(Argument(word, "", False, False) for word in RESERVED_IDENTIFIERS)
    named = parameters(Declaration("REGWORDS", "", "", arguments, (), print))
    assert not {parameter.name for parameter in named} & RESERVED_IDENTIFIERS


def test_the_file_holds_the_ribbon_and_is_known_when_stale(add_in):
    sources = modules(launch.this_launch())
    assert xlam.holds(add_in, sources, ribbon_xml())
    assert not xlam.holds(add_in, modules(LAUNCH), ribbon_xml())
    assert not xlam.holds(add_in, sources, "<customUI/>")
    with ZipFile(add_in) as package:
        targets = [r.get("Target") for r in ElementTree.fromstring(package.read("_rels/.rels"))]
        assert ribbon_xml().encode() in map(package.read, targets)


def test_a_path_that_the_dll_would_garble_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/odd/$(name)/python")
    with pytest.raises(RegressionError, match="virtual environment"):
        launch.this_launch()


def test_bad_requests_name_the_cure(tmp_path):
    with pytest.raises(RegressionError, match='Did you mean "excel"'):
        hosts.install("exel")
    (tmp_path / "xlregress.xlam").mkdir()
    with pytest.raises(RegressionError, match=r"Cannot change .*xlregress\.xlam"):
        hosts.install("excel", to=tmp_path)


def test_the_first_formula_waits_for_no_builder():
    code = "import sys, xlregress.hosts.excel.udfs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pyopenvba", "xlsxwriter", "typer", "scipy.stats"} & set(loaded)
