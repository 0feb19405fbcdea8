"""Which levels of each category a sample has, and which one the others are compared with."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from xlregress.core.model.expression import Variable, render, variables
from xlregress.core.model.specification import Model
from xlregress.core.model.table import Sample
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import suggestion


class Coding(NamedTuple):
    levels: tuple[str, ...]
    present: tuple[int, ...]  # codes of the levels that occur in the sample
    baseline: int

    @property
    def others(self) -> tuple[int, ...]:
        # A lone level keeps its column, so that it is reported as redundant and does not vanish.
        return tuple(code for code in self.present if code != self.baseline) or self.present


def cased_key(label: str) -> str:
    """What two spellings of one category have in common, where letter case matters."""
    return normalize("NFKC", label).strip().removesuffix(".")


def level_key(label: str) -> str:
    return cased_key(label).casefold()


def find_level(typed: str, levels: Mapping[int, Sequence[str]]) -> int | None:
    """The code that has this spelling: in the same letter case if possible."""
    for key in (cased_key, level_key):
        codes = [code for code, forms in levels.items() if key(typed) in map(key, forms)]
        if len(codes) == 1:
            return codes[0]
    return None


def code_categories(sample: Sample, model: Model, baselines: Sequence[str]) -> dict[str, Coding]:
    table = sample.x
    _refuse_arithmetic(model, sample)
    codings = {}
    for name in (v.name for v in model.inputs if v.name in table.levels):
        present = table.present(name)
        if len(present) == len(sample.y) > 3:
            raise RegressionError(
                f'"{name}" holds a different text in every row, so it names the rows and cannot '
                "explain them. Leave it out of x, or list the columns to use as the model."
            )
        codings[name] = Coding(table.levels[name], present, present[0])
    for baseline in baselines:
        matches = {}
        for name, coding in codings.items():
            spelt = {code: _spellings(name, coding.levels[code]) for code in coding.present}
            if (code := find_level(baseline, spelt)) is not None:
                matches[name] = coding._replace(baseline=code)
        if not matches:
            known = [c.levels[code] for c in codings.values() for code in c.present]
            cure = (
                suggestion(baseline, known) if known else "The model has none: remove the option."
            )
            raise RegressionError(f'The baseline "{baseline}" is not a category in use. {cure}')
        codings |= matches
    return codings


def _spellings(name: str, level: str) -> list[str]:
    return [level, f"{name}:{level}", f"{name}: {level}", f"{name}[{level}]"]


def _refuse_arithmetic(model: Model, sample: Sample) -> None:
    for factor in (f for term in model.terms for f in term if not isinstance(f, Variable)):
        for variable in variables(factor):
            if variable.name in sample.x.levels:
                raise RegressionError(
                    f'{render(factor)} needs numbers, but "{variable.name}" holds categories. '
                    f"Use it alone, or multiply a column by it."
                )
