"""Labels that work alone work together, or the error says why they cannot."""

import pytest

from tests.support import close
from xlregress.functions import REGSTATS, REGSUMMARY
from xlregress.results.fit.summary import summary
from xlregress.results.rendering import to_result
from xlregress.sheet.cells.values import CellError
from xlregress.sheet.data.analysis import analyse
from xlregress.sheet.language.options import read_options
from xlregress.vocabulary.errors import RegressionError

Y = [2.0, 4.0, 5.0, 4.0, 5.0]


def test_default_and_further_figures_together():
    assert REGSTATS(Y, None, None, "show=F, df residual") == close([[4.5], [3.0]])
    assert REGSTATS(Y, None, None, "show=df regression, R Square") == close([[1.0], [0.6]])
    assert REGSTATS(Y, None, None, "method=ridge; lambda=2; show=Lambda, Observations") == [
        [2],
        [5],
    ]


def test_a_column_alone_keeps_the_default_shape():
    assert len(REGSTATS(Y, None, None, "show=Value")) == len(REGSTATS(Y)) - 1


@pytest.mark.parametrize("labels", ["R Square, SS", "Coefficients, MS"])
def test_labels_of_different_tables(labels):
    options = read_options(f"show={labels}")
    with pytest.raises(
        RegressionError, match=r"tables of different shapes\. Use a formula for each"
    ):
        to_result(summary(analyse(Y, None, None, options, None)), options)
    assert REGSUMMARY(Y, None, None, f"show={labels}") is CellError.VALUE
