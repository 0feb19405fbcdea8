"""What a method is given."""

from typing import NamedTuple

from xlregress.core.model.settings import Settings
from xlregress.core.model.specification import Model
from xlregress.core.model.table import Sample
from xlregress.core.numerics.arrays import Array


class Problem(NamedTuple):
    sample: Sample
    response: Array  # y on the fitted scale
    model: Model
    settings: Settings
