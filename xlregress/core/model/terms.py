"""A model's terms spelt out as columns, with one for each category that they tell apart."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from xlregress.core.model.categories import Coding
from xlregress.core.model.expression import Expression, Variable, render
from xlregress.core.model.specification import Model, Term, as_power
from xlregress.vocabulary.errors import RegressionError

MOST_TERMS = 2_000


class DesignColumn(NamedTuple):
    """The product of some factors, in the rows that belong to some categories."""

    name: str
    term: int  # its position in the model's terms
    factors: tuple[Expression, ...]
    categories: tuple[tuple[str, int], ...] = ()  # (column of the data, code of the level)


class Expansion(NamedTuple):
    columns: tuple[DesignColumn, ...]
    names: tuple[str, ...]
    chains: tuple[tuple[int, ...], ...]  # where x, x², x³... stand, for each x that has them all


@lru_cache(maxsize=64)
def expand(model: Model, intercept: bool, categories: tuple[tuple[str, Coding], ...]) -> Expansion:
    codings = dict(categories)
    choices = list(_level_choices(model, intercept, codings))
    size = sum(math.prod(map(len, levels.values())) for levels in choices)
    if size > MOST_TERMS:
        raise too_large(f"{size:,} terms; the limit is {MOST_TERMS:,}", codings)
    columns = tuple(
        _column(index, model.terms[index], dict(zip(levels, codes, strict=True)), codings)
        for index, levels in enumerate(choices)
        for codes in product(*levels.values())
    )
    return Expansion(columns, tuple(column.name for column in columns), _chains(columns))


def too_large(excess: str, codings: Mapping[str, Coding]) -> RegressionError:
    cure = "Use fewer columns or a simpler model."
    if codings:
        name, coding = max(codings.items(), key=lambda item: len(item[1].present))
        cure = f'"{name}" has {len(coding.present):,} categories: group them, or leave it out.'
    return RegressionError(f"The model has {excess}. {cure}")


def _level_choices(
    model: Model, intercept: bool, codings: Mapping[str, Coding]
) -> Iterator[dict[str, Sequence[int]]]:
    """A category leaves out its baseline only if another term stands in for it, as in R."""
    present, has_constant = {frozenset(term) for term in model.terms}, intercept
    for term in model.terms:
        choices: dict[str, Sequence[int]] = {}
        for factor in term:
            if isinstance(factor, Variable) and factor.name in codings:
                rest = frozenset(term) - {factor}
                covered = rest in present if rest else has_constant
                has_constant |= not rest
                coding = codings[factor.name]
                choices[factor.name] = coding.others if covered else coding.present
        yield choices


def _column(
    index: int, term: Term, codes: dict[str, int], codings: Mapping[str, Coding]
) -> DesignColumn:
    names, factors = [], []
    for factor in term:
        if isinstance(factor, Variable) and factor.name in codes:
            names.append(f"{factor.name}[{codings[factor.name].levels[codes[factor.name]]}]")
        else:
            names.append(render(factor, within=2 if len(term) > 1 else 0))
            factors.append(factor)
    return DesignColumn("*".join(names), index, tuple(factors), tuple(codes.items()))


def _chains(columns: Sequence[DesignColumn]) -> tuple[tuple[int, ...], ...]:
    found: dict[Expression, list[int]] = {}
    for j, column in enumerate(columns):
        if len(column.factors) == 1 and not column.categories:
            base, power = as_power(column.factors[0])
            if power == len(found.setdefault(base, [])) + 1:
                found[base].append(j)
    return tuple(tuple(chain) for chain in found.values() if len(chain) > 1)
