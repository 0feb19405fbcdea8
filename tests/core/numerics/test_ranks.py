import numpy as np
import pytest
from scipy import stats

from xlregress.core.numerics.ranks import codes_of, inversions, kendall_tau, midranks, stable_order


@pytest.mark.parametrize("size", [1, 2, 31, 32, 33, 64, 65, 129, 1000, 2049])
@pytest.mark.parametrize("distinct", [2, 17, 10**6])
def test_inversions_are_those_found_by_comparing_every_pair(size, distinct):
    codes = np.random.default_rng(size).integers(0, distinct, size)
    assert inversions(codes) == np.triu(codes[:, None] > codes).sum()


def test_a_reversed_sheet_has_more_inversions_than_32_bits_hold():
    rows = 2**20
    assert inversions(np.arange(rows)[::-1]) == rows * (rows - 1) // 2


def test_midranks_are_scipys_about_their_mean():
    values = np.random.default_rng(0).normal(size=500).round(1)
    assert midranks(codes_of(values)) + 250.5 == pytest.approx(stats.rankdata(values), abs=0)


def test_ties_keep_their_order():
    values = np.random.default_rng(0).normal(size=5_000).round(1)
    assert (stable_order(values) == np.argsort(values, kind="stable")).all()


def assert_as_scipy(a, b):
    expected = stats.kendalltau(a, b)
    found = kendall_tau(codes_of(a), codes_of(b))
    assert found == pytest.approx((expected.statistic, expected.pvalue), rel=1e-10, abs=1e-300)


@pytest.mark.parametrize("rows", [4, 9, 33, 34, 300, 20_000])
@pytest.mark.parametrize("digits", [(15, 15), (15, 0), (0, 15), (1, 1), (0, 0)])
@pytest.mark.parametrize("slope", [0, -0.1, 2])
def test_tau_and_its_test_are_scipys_with_and_without_ties(rows, digits, slope):
    a, noise = np.random.default_rng(rows).normal(scale=2, size=(2, rows))
    assert_as_scipy(a.round(digits[0]), (slope * a + noise).round(digits[1]))


@pytest.mark.parametrize("rows", [2, 3, 34, 100, 400])
@pytest.mark.parametrize("swaps", [0, 1])
@pytest.mark.parametrize("sign", [1, -1])
def test_an_order_that_is_all_but_perfect_has_its_exact_chance(rows, swaps, sign):
    a = np.arange(float(rows))
    assert_as_scipy(a, sign * np.append(a[: swaps + 1][::-1], a[swaps + 1 :]))
