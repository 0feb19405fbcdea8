"""The one declaration of each worksheet function, from which every host is generated."""

from collections.abc import Callable
from dataclasses import dataclass

from xlregress.functions.example_sheet import Ref
from xlregress.sheet.cells.values import Cell, Cells, Result


@dataclass(frozen=True)
class Argument:
    name: str
    help: str
    optional: bool
    # A range of observations: hosts add the header row when it is a column of an Excel Table.
    is_data: bool


@dataclass(frozen=True)
class Declaration:
    name: str
    help: str  # at most 255 characters, the function wizard's limit
    details: str  # the rest of the reference entry, in Markdown
    arguments: tuple[Argument, ...]
    example: tuple[Ref | Cell, ...]  # over `example_sheet.CELLS`; None is an omitted argument
    call: Callable[..., Result]  # never raises; None is an omitted argument
    options: frozenset[str] = frozenset()  # those that it honours
    # A second name that a built-in function hides, so that a sheet reaches it only as REG.<alias>.
    alias: str | None = None

    @property
    def example_formula(self) -> str:
        return f"={self.name}({', '.join(map(_formula_text, self.example))})"

    @property
    def example_arguments(self) -> list[Cells]:
        return [item.cells if isinstance(item, Ref) else item for item in self.example]


DECLARATIONS: dict[str, Declaration] = {}


def _formula_text(item: Ref | Cell) -> str:
    if isinstance(item, Ref):
        return item.address
    if isinstance(item, str):
        return '"' + item.replace('"', '""') + '"'
    return "" if item is None else f"{item:g}"
