"""Sample sizes, by a rule of thumb and by the power of the F test."""

from xlregress.core.descriptive import sample_size
from xlregress.results.table import ResultTable, from_rows
from xlregress.sheet.language.options import Options
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.phrases import percent


def sample_sizes(n: int | None, predictors: int | None, options: Options) -> ResultTable:
    aim, t = (options.r_square, options.level, options.power), options.per_variable
    rows: list[tuple[Field, float, float]]
    if predictors is not None:
        rows = [
            (Field.BY_RULE, sample_size.rule_observations(predictors, t), predictors),
            (Field.BY_POWER, sample_size.power_observations(predictors, *aim), predictors),
        ]
    elif n is not None:
        rows = [
            (Field.BY_RULE, n, sample_size.rule_predictors(n, t)),
            (Field.BY_POWER, n, sample_size.power_predictors(n, *aim)),
        ]
    else:
        raise RegressionError("Give n to learn how many predictors it supports, or the reverse.")
    notes = [
        f"The rule is n = {t:g}^predictors. Power gives the F test at {percent(1 - options.level)} "
        f"a chance of {percent(options.power)} to detect an R Square of {options.r_square:g}."
    ]
    if n is not None and predictors is not None:
        chance = sample_size.f_test_power(n, predictors, options.r_square, options.level)
        notes.append(f"With the {n:,} observations given, that chance is {chance:.1%}.")
    return from_rows((Field.METHOD, Field.OBSERVATIONS, Field.PREDICTORS), rows, notes)
