"""Which columns a family takes as they are, since a curve through two values means nothing."""

from xlregress.core.model.settings import Settings
from xlregress.core.model.specification import DEGREES, Model, family
from xlregress.core.model.table import Sample, Table

_UNDEFINED_AT_ZERO = ("power", "logarithmic", "hyperbolic")
_FIT_ANY_POWERS = ("ridge", "lasso", "loess", "kernel")  # as does any method with a prior


def family_for(name: str, columns: tuple[str, ...], sample: Sample, settings: Settings) -> Model:
    """Categories and TRUE/FALSE enter as they are. So does 0/1, where it would stop the fit."""
    table = sample.x
    kept = table.flags.union(table.levels) if table.levels else table.flags
    if name in _UNDEFINED_AT_ZERO or (
        DEGREES.get(name, 1) > 1 and _powers_may_fail(DEGREES[name], columns, sample, settings)
    ):
        kept = kept.union(c for c in columns if c not in kept and _is_zero_or_one(table, c))
    return family(name, columns, kept)


def _is_zero_or_one(table: Table, name: str) -> bool:
    values = table.column(name)
    if not len(values) or values[0] not in (0.0, 1.0):  # most columns are settled at once
        return False
    return not values.all() and bool(((values == 0) | (values == 1)).all())


def _powers_may_fail(
    degree: int, columns: tuple[str, ...], sample: Sample, settings: Settings
) -> bool:
    """Otherwise the powers of a 0/1 column keep their rows in the table, as redundant terms."""
    if settings.method in _FIT_ANY_POWERS or settings.prior_sd:
        return False
    table = sample.x
    if len(columns) == 1:
        return degree + settings.intercept > 2
    terms, has_constant = 0, settings.intercept
    for name in columns:
        if name in table.levels:
            terms, has_constant = terms + max(len(table.present(name)) - 1, 1), True
        else:
            terms += 1 if name in table.flags else degree
    return terms + has_constant > len(sample.y)
