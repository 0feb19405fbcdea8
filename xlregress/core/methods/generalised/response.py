"""A y whose mean is fitted through a link, and the values that it may take."""

import numpy as np

from xlregress.core.fitting.distribution import Distribution
from xlregress.core.fitting.response import Response, Topic
from xlregress.core.model.settings import Settings
from xlregress.core.model.specification import Model
from xlregress.core.model.table import Sample
from xlregress.core.numerics.arrays import Array, Mask
from xlregress.vocabulary.errors import NumericalError, RegressionError
from xlregress.vocabulary.messages import Message, Text


class LinkedResponse(Response):
    """`values` and the residuals stay in y's units, since the link of 0 is infinite."""

    is_transformed = True

    def __init__(
        self, distribution: Distribution, sample: Sample, model: Model, settings: Settings
    ) -> None:
        super().__init__(sample, model)
        self.distribution = distribution
        if model.log_y:
            raise RegressionError(
                f"method={settings.method} has a scale of its own, so it cannot fit ln y as well. "
                "Use the model linear or logarithmic, or terms such as LN(x)."
            )
        y = sample.y
        if not distribution.is_binary:
            refuse(sample, (y < 0) | (y != np.rint(y)), sample.y_name, y, _COUNTS)
        if y.max() == 0 or (distribution.is_binary and y.min() == 1):
            raise NumericalError(
                f"{sample.y_name} is the same in every row that is used, so there is nothing to "
                "explain. Add rows with another outcome."
            )

    def link(self, y: Array) -> Array:
        return self.distribution.link(y)

    def inverse_link(self, values: Array) -> Array:
        return self.distribution.mean(values)

    def inverse_link_slope(self, values: Array) -> Array:
        return self.distribution.slope(values)

    def inverse_link_text(self, text: str) -> str:
        return self.distribution.formula(text)

    def caveats(self, topic: Topic) -> tuple[Text, ...]:
        return ()


_COUNTS = (
    "Counts are whole numbers from 0. For a rate, give the count as y and add exposure=<the "
    "column it was divided by>."
)


def refuse(sample: Sample, is_wrong: Mask, name: str, values: Array, cure: str) -> None:
    if is_wrong.any():
        row = int(is_wrong.argmax())
        raise RegressionError(
            Message(
                '"{name}" is {value:.10g} in {row}. {cure}',
                name=name,
                value=values[row],
                row=sample.place(row),
                cure=cure,
            )
        )
