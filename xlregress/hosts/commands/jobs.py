"""The requests that a host's commands make. Every answer is rows of text.

A plan is such an answer: a workbook that was written, and what the host must do once it has the
sheets. The file holds no formulas, since copying them would leave links to it.

    file     path
    hide     sheet
    formula  sheet  range  text  "array" or ""
    verdict  sheet  cell

Any cell formula in Excel can make these requests, so none takes a path or code.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias
from uuid import uuid4

from xlregress.hosts.commands import guides
from xlregress.hosts.commands.catalogue import ANALYSES
from xlregress.hosts.commands.picks import Block, Request
from xlregress.hosts.commands.suggestions import suggested
from xlregress.sheet.cells.values import Grid
from xlregress.vocabulary.errors import RegressionError
from xlregress.workbooks import Book, save, template

Answer: TypeAlias = list[tuple[str, ...]]
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


@dataclass
class Jobs:
    """A block of cells arrives as the fields of a Block."""

    host: str
    separator: str
    cells: Callable[[Any], Grid]  # from the host's values
    entered: Callable[[str], str]  # a formula of the renderer's, as the host takes it
    _folder: TemporaryDirectory[str] | None = None

    def prompts(self, command: str, region: Sequence[Any], column: int) -> Answer:
        """Each prompt's title, text and suggested address, from the cells round the active one."""
        analysis = ANALYSES[command]
        found = suggested(self._block(*region), column, analysis.suggest)
        addresses = found or [""] * len(analysis.prompts)
        return [(analysis.label, *pair) for pair in zip(analysis.prompts, addresses, strict=True)]

    def analyse(
        self, command: str, picks: Sequence[Any], settings: Sequence[Any], taken: Sequence[str]
    ) -> Answer:
        analysis = ANALYSES[command]
        model, level, zero, live, options = settings
        parts = [
            f"level={level.strip()}" * (level.strip() not in ("", "95%")),
            "intercept=no" * (bool(zero) and "zero" in analysis.settings),
            options.strip(),
        ]
        request = Request(
            [[self._block(*block) for block in pick] for pick in picks],
            model.strip() or "linear",
            "; ".join(filter(None, parts)),
            bool(live),
            taken,
        )
        return self._plan(analysis.build(request), uuid4().hex)

    def template(self, name: str) -> Answer:
        """Formulas and all, since the file is opened rather than copied from."""
        book = template(name)
        return [("file", self._saved(book, book.title))]

    def help(self) -> Answer:
        return self._plan(guides.help_book(self.separator), "xlregress help")

    def self_test(self, host_version: str) -> Answer:
        book, cells = guides.self_test(self.host, host_version)
        return self._plan(book, "Self-test") + [("verdict", c.sheet, c.address) for c in cells]

    def copy_path(self, name: str) -> Answer:
        """Where the host may put a copy of the workbook with this name."""
        given = Path(name if Path(name).suffix else f"{name}.xlsx")
        if given.suffix.lower() not in _SUFFIXES:
            raise RegressionError(f"Save {name} as a workbook (.xlsx) first.")
        stem = "".join(c if c.isalnum() or c in " -_" else " " for c in given.stem)[:100]
        return [("file", str(self._new_path(f"{stem} values{given.suffix}")))]

    def tidy(self) -> Answer:
        """Delete what was written, which holds the user's data."""
        if self._folder:
            self._folder.cleanup()
        self._folder = None
        return []

    def run(self, job: str, *arguments: Any) -> Answer:
        if job not in ("prompts", "analyse", "template", "help", "self_test", "copy_path", "tidy"):
            raise RegressionError(f'There is no command "{job}". Install the add-in again.')
        return getattr(self, job)(*arguments)

    def _block(self, sheet: str, top: int, left: int, values: Any, *rest: Any) -> Block:
        """Hidden rows and columns arrive as texts of numbers, since VBA has no empty array."""
        hidden = (frozenset(map(int, numbers.split())) for numbers in rest[2:])
        return Block(sheet, int(top), int(left), self.cells(values), *rest[:2], *hidden)

    def _plan(self, book: Book, name: str) -> Answer:
        steps: Answer = [
            ("formula", f.sheet, f.range, self.entered(f.text), "array" * f.is_array)
            for f in book.formulas
        ]
        # Hidden last: Excel copies, and enters some formulas, only on visible sheets.
        steps += [("hide", page.name) for page in book.pages if page.hidden]
        for page in book.pages:
            page.formulas, page.hidden = [], False
        return [("file", self._saved(book, name)), *steps]

    def _saved(self, book: Book, name: str) -> str:
        path = self._new_path(f"{name}.xlsx")
        save(book, path)
        return str(path)

    def _new_path(self, name: str) -> Path:
        self._folder = self._folder or TemporaryDirectory(
            prefix="xlregress-", ignore_cleanup_errors=True
        )
        return Path(self._folder.name, name)
