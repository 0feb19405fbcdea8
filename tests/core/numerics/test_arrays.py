import numpy as np
import pytest

from xlregress.core.numerics.arrays import triangular_factor


@pytest.mark.parametrize("shape", [(5, 9), (40, 3), (16_001, 3), (60_001, 1), (5_000, 150)])
def test_a_factor_made_in_blocks_is_lapacks_but_for_signs(shape):
    matrix = np.random.default_rng(0).normal(size=shape) + 1e3
    expected = np.abs(np.linalg.qr(matrix, mode="r"))
    assert np.abs(triangular_factor(matrix)) == pytest.approx(expected, rel=1e-9, abs=1e-8)
