"""What a method is given."""

from typing import NamedTuple

from xlregress.core.arrays import Array
from xlregress.core.model import Model
from xlregress.core.settings import Settings
from xlregress.core.table import Sample


class Problem(NamedTuple):
    sample: Sample
    response: Array  # y on the fitted scale
    model: Model
    settings: Settings
