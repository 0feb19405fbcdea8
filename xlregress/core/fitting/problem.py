"""What a method is given."""

from typing import NamedTuple

from xlregress.core.fitting.response import Response
from xlregress.core.model.settings import Settings
from xlregress.core.model.specification import Model
from xlregress.core.model.table import Sample


class Problem(NamedTuple):
    sample: Sample
    response: Response
    model: Model
    settings: Settings
