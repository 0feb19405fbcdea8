"""Rewrite the function reference, and the result under each formula in the manual.

    python -m docs.refresh

A table whose corner is ◢ is a sheet. Each `excel` block is run on the last sheet above it, and the
table or "Result:" line after the block is replaced. A test fails when a page is stale.
"""

import re
from pathlib import Path

from xlregress.functions import DECLARATIONS
from xlregress.functions.arguments import DATA_ARGUMENTS, OTHER_ARGUMENTS
from xlregress.functions.declaration import Declaration
from xlregress.functions.example_sheet import CELLS, cells_at
from xlregress.sheet.cells.values import Cell, Cells, Grid, Result
from xlregress.sheet.language.honoured import FITTING, READING
from xlregress.sheet.language.options import OPTIONS, YES_NO

DOCS = Path(__file__).resolve().parent
_TABLE = r"(?:\|.*\n)+"
_PIECE = re.compile(
    rf"(?P<sheet>\| ◢ .*\n{_TABLE})"
    rf"|```excel\n(?P<formula>.*)\n```\n(?:\n(?:{_TABLE}|Result: .*\n))?"
)
_ARGUMENT = re.compile(r'(?:"(?:[^"]|"")*"|[^,"])*,')


def pages() -> dict[Path, str]:
    """What each page should hold."""
    texts = {
        path: path.read_text("utf-8") for path in (DOCS.parent / "README.md", *DOCS.glob("*.md"))
    }
    texts[DOCS / "functions.md"] = _reference()
    return {path: _with_results(text) for path, text in texts.items()}


def _with_results(text: str) -> str:
    sheet: list[list[Cell]] = []

    def replace(piece: re.Match[str]) -> str:
        if piece["sheet"]:
            rows = [line.split("|")[2:-1] for line in piece["sheet"].splitlines()[2:]]
            sheet[:] = [[_value(cell.strip()) for cell in row] for row in rows]
            return piece[0]
        return f"```excel\n{piece['formula']}\n```\n\n{_markdown(run(piece['formula'], sheet))}"

    return _PIECE.sub(replace, text)


def run(formula: str, sheet: Grid) -> Result:
    """One call whose arguments are ranges, numbers and texts."""
    name, _, inside = formula[1:-1].partition("(")
    arguments: list[Cells] = []
    for match in _ARGUMENT.finditer(inside + ","):
        text = match[0][:-1].strip()
        if text.startswith('"'):
            arguments.append(text[1:-1].replace('""', '"'))
        else:
            arguments.append(cells_at(text, sheet) if ":" in text else _value(text))
    return DECLARATIONS[name].call(*arguments)


def _value(text: str) -> Cell:
    return float(text) if re.fullmatch(r"-?[\d.]+", text) else text or None


def _markdown(result: Result) -> str:
    if not isinstance(result, list):
        return f"Result: `{result if isinstance(result, str) else _shown(result)}`\n"
    rows = [[_shown(cell) for cell in row] for row in result]
    if any(isinstance(cell, float) for cell in result[0]):
        rows.insert(0, [""] * len(rows[0]))
    return _table(rows)


def _shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if 1e4 <= abs(cell) < 1e9 else f"{cell:.4g}"
    return str(cell).upper() if isinstance(cell, bool) else str(cell or "").replace("*", r"\*")


def _table(rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) + "\n"


def _reference() -> str:
    shared = DATA_ARGUMENTS | OTHER_ARGUMENTS
    sheet = [["◢", *(chr(ord("A") + j) for j in range(len(CELLS[0])))]]
    sheet += [[str(i), *map(_shown, row)] for i, row in enumerate(CELLS, 1)]
    options = [
        [f"`{name}`", "yes, no" if kind is YES_NO else kind.accepts, meaning]
        for name, (kind, meaning) in OPTIONS.items()
    ]
    parts = [
        "<!-- Generated from the declarations by `python -m docs.refresh`. -->\n# Functions\n",
        "[Formulas](formulas.md) explains the ranges, models, options and errors that all of these "
        "share.\n",
        " · ".join(f"[{name}](#{name.lower()})" for name in DECLARATIONS) + "\n",
        "## Arguments\n",
        _table([["Argument", "Holds"], *([f"`{k}`", _shown(v)] for k, v in shared.items())]),
        "## Options\n",
        _table([["Option", "Values", "Meaning"], *options]),
        f"Each function lists the options that it honours. Those of reading are {_named(READING)}. "
        f"Those of a fit are these and {_named(FITTING - READING)}.\n",
        "## The examples' sheet\n\nThe figures are made up.\n",
        _table(sheet),
    ]
    return "\n".join(parts + [_entry(declaration, shared) for declaration in DECLARATIONS.values()])


def _entry(declaration: Declaration, shared: dict[str, str]) -> str:
    names = [f"[{a.name}]" if a.optional else a.name for a in declaration.arguments]
    special = [f"- `{a.name}`: {a.help}" for a in declaration.arguments if a.help != shared[a.name]]
    paragraphs = [
        f"## {declaration.name}",
        f"`{declaration.name}({', '.join(names)})`",
        _shown(declaration.help).replace("<", "&lt;"),
        "\n".join(special),
        declaration.details,
        _honoured(declaration),
        f"```excel\n{declaration.example_formula}\n```\n",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _named(options: frozenset[str]) -> str:
    return ", ".join(f"`{name}`" for name in OPTIONS if name in options)


def _honoured(declaration: Declaration) -> str:
    groups = {"those of a fit": FITTING, "those of reading": READING, "": frozenset()}
    group, shared = next(pair for pair in groups.items() if pair[1] <= declaration.options)
    return f"Options: {', '.join(filter(None, [group, _named(declaration.options - shared)]))}."


if __name__ == "__main__":
    for page, content in pages().items():
        if not page.exists() or page.read_text("utf-8") != content:
            page.write_text(content, "utf-8", newline="\n")
