"""Which levels of each category a sample has, and which one the others are compared with."""

from collections.abc import Sequence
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


def level_key(label: str) -> str:
    """What two spellings of one category have in common."""
    return normalize("NFKC", label).strip().casefold().removesuffix(".")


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
        matches = {
            name: coding._replace(baseline=code)
            for name, coding in codings.items()
            for code in coding.present
            if level_key(baseline) in _spellings(name, coding.levels[code])
        }
        if not matches:
            known = [c.levels[code] for c in codings.values() for code in c.present]
            cure = (
                suggestion(baseline, known) if known else "The model has none: remove the option."
            )
            raise RegressionError(f'The baseline "{baseline}" is not a category in use. {cure}')
        codings |= matches
    return codings


def _spellings(name: str, level: str) -> list[str]:
    forms = (level, f"{name}:{level}", f"{name}: {level}", f"{name}[{level}]")
    return [level_key(form) for form in forms]


def _refuse_arithmetic(model: Model, sample: Sample) -> None:
    for factor in (f for term in model.terms for f in term if not isinstance(f, Variable)):
        for variable in variables(factor):
            if variable.name in sample.x.levels:
                raise RegressionError(
                    f'{render(factor)} needs numbers, but "{variable.name}" holds categories. '
                    f"Use it alone, or multiply a column by it."
                )
