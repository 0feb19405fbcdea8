"""A model's terms as columns of numbers: for the sample, and in the same way for new rows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from xlregress.core.arrays import Array, all_finite, norm
from xlregress.core.categories import Coding, code_categories
from xlregress.core.domain import undefined, values_of
from xlregress.core.errors import RegressionError
from xlregress.core.expression import Call, Expression, Variable, render
from xlregress.core.model import Model, Term, as_power
from xlregress.core.settings import Settings
from xlregress.core.solver import doubled
from xlregress.core.table import Sample, Table

MOST_TERMS = 2_000
MOST_CELLS = 100_000_000  # rows × terms, when the columns have to be built


class Column(NamedTuple):
    """The product of some factors, in the rows that belong to some categories."""

    name: str
    term: int  # its position in the model's terms
    factors: tuple[Expression, ...]
    categories: tuple[tuple[str, int], ...] = ()  # (column of the data, code of the level)


class Design:
    """The columns of a model, not counting the intercept.

    Powers of an x far from zero, such as years, are nearly collinear. Where the model has every
    lower power too they are built as (x − c)ᵏ, and `restate` gives the coefficients of xᵏ.
    """

    def __init__(
        self, sample: Sample, model: Model, settings: Settings, centre: bool = True
    ) -> None:
        self.model, self.intercept = model, settings.intercept
        self.codings: Mapping[str, Coding] = {}
        self.centres: dict[int, float] = {}  # c for each column that is built as (x − c)ᵏ
        self.restate: Array | None = None
        self._columns: list[Column] | None = None
        table, names = sample.x, model.plain_names
        if table.levels or settings.baseline:
            self.codings = code_categories(sample, model, settings.baseline)
        self._plain = names == table.names and not self.codings
        if not self._plain:
            _check_size(len(sample.y), self._count_columns(), self.codings)
            names = tuple(column.name for column in self.columns)
            if centre and self.intercept:
                self._centre_powers(table)
        elif len(table.names) > MOST_TERMS:
            _check_size(0, len(table.names), {})
        assert names is not None
        first = "Intercept" if model.exponentiated == "none" else "a"
        self.terms = (first, *names) if self.intercept else names
        self.matrix = self.build(table)
        if not self._plain and not all_finite(self.matrix):
            row, column = np.argwhere(~np.isfinite(self.matrix))[0]
            raise undefined(self.columns[column].factors, sample, row)

    @property
    def columns(self) -> list[Column]:
        if self._columns is None:
            self._columns = [
                _column(index, term, dict(zip(choices, codes, strict=True)), self.codings)
                for index, (term, choices) in enumerate(self._level_choices())
                for codes in product(*choices.values())
            ]
        return self._columns

    def build(self, table: Table) -> Array:
        """The columns for any rows; NaN or infinite where a term is undefined."""
        if self._plain:
            return table.matrix
        matrix = np.empty((len(self.columns), len(table.matrix)))
        for row, factors in zip(matrix, self._factors(table), strict=True):
            row[:] = factors[0]
            for factor in factors[1:]:
                row *= factor
        return matrix.T

    def rounding(self, table: Table) -> Array | None:
        """What rounding took from `build`'s products; without it Filip's problem loses 6 digits."""
        if self._plain:
            return None
        low = None
        for j, factors in enumerate(self._factors(table)):
            if len(factors) > 1:
                low = np.zeros((len(self.columns), len(table.matrix))) if low is None else low
                pair = (factors[0], low[j])
                for factor in factors[1:]:
                    pair = doubled.times(pair, factor)
                low[j] = np.nan_to_num(pair[1], nan=0.0, posinf=0.0, neginf=0.0)
        return None if low is None else low.T

    def sizes(self, sample: Sample) -> list[float]:
        """For each column, the norm of the numbers against which the data's rounding counts."""
        sizes = []
        for j, (column, values) in enumerate(zip(self.columns, self.matrix.T, strict=True)):
            first = column.factors[0] if len(column.factors) == 1 else None
            if first is not None and j in self.centres:
                base, power = as_power(first)
                x = values_of(base, sample.x)
                values = power * x * (x - self.centres[j]) ** (power - 1)
            elif isinstance(first, Call) and first.function in ("LN", "LOG", "LOG10"):
                values = np.abs(values) + 1.0
            sizes.append(norm(values, sample.weights))
        return sizes

    def chains(self) -> Iterator[list[int]]:
        """The columns x, x², x³... of each x that has them all, in rising order."""
        found: dict[Expression, list[int]] = {}
        for j, column in enumerate(self.columns):
            if len(column.factors) == 1 and not column.categories:
                base, power = as_power(column.factors[0])
                if power == len(found.setdefault(base, [])) + 1:
                    found[base].append(j)
        return (chain for chain in found.values() if len(chain) > 1)

    def _factors(self, table: Table) -> Iterator[list[Array]]:
        """For each column, the arrays that multiply to it."""
        for j, column in enumerate(self.columns):
            factors = []
            for base, power in map(as_power, column.factors):
                values = values_of(base, table)
                factors += [values - self.centres[j] if j in self.centres else values] * power
            for name, code in column.categories:
                factors.append(1.0 * (table.column(name) == code))
            yield factors

    def _level_choices(self) -> Iterator[tuple[Term, dict[str, Sequence[int]]]]:
        """A category leaves out its baseline only if another term stands in for it, as in R."""
        present = {frozenset(term) for term in self.model.terms} if self.codings else set()
        has_constant = self.intercept
        for term in self.model.terms:
            choices: dict[str, Sequence[int]] = {}
            for factor in term:
                if isinstance(factor, Variable) and factor.name in self.codings:
                    rest = frozenset(term) - {factor}
                    covered = rest in present if rest else has_constant
                    has_constant |= not rest
                    coding = self.codings[factor.name]
                    choices[factor.name] = coding.others if covered else coding.present
            yield term, choices

    def _count_columns(self) -> int:
        return sum(math.prod(map(len, choices.values())) for _, choices in self._level_choices())

    def _centre_powers(self, table: Table) -> None:
        for chain in self.chains():
            x = values_of(self.columns[chain[0]].factors[0], table)
            centre = _centre(float(x.min()), float(x.max()))
            if centre is None:
                continue
            if self.restate is None:
                self.restate = np.eye(len(self.columns) + 1)
            places = [0, *(j + 1 for j in chain)]
            for power, j in enumerate(chain[1:], 2):
                self.centres[j] = centre
                for lower in range(power):
                    share = math.comb(power, lower) * np.float64(-centre) ** (power - lower)
                    self.restate[places[lower], j + 1] = share


def _centre(lowest: float, highest: float) -> float | None:
    """A round number amid the data, if every x is within a factor 2 of it: then x − c is exact."""
    middle, width = lowest / 2 + highest / 2, highest - lowest
    if not 0 < 1.2 * width < abs(middle):
        return None
    return round(middle, 1 - math.floor(math.log10(width)))


def _column(index: int, term: Term, codes: dict[str, int], codings: Mapping[str, Coding]) -> Column:
    names, factors = [], []
    for factor in term:
        if isinstance(factor, Variable) and factor.name in codes:
            names.append(f"{factor.name}[{codings[factor.name].levels[codes[factor.name]]}]")
        else:
            names.append(render(factor, within=2 if len(term) > 1 else 0))
            factors.append(factor)
    return Column("*".join(names), index, tuple(factors), tuple(codes.items()))


def _check_size(rows: int, columns: int, codings: Mapping[str, Coding]) -> None:
    if columns <= MOST_TERMS and rows * columns <= MOST_CELLS:
        return
    cure = "Use fewer columns or a simpler model."
    if codings:
        name, coding = max(codings.items(), key=lambda item: len(item[1].present))
        cure = f'"{name}" has {len(coding.present):,} categories: group them, or leave it out.'
    raise RegressionError(
        f"The model has {columns:,} terms; the limit is {MOST_TERMS:,} terms and {MOST_CELLS:,} "
        f"rows × terms. {cure}"
    )
