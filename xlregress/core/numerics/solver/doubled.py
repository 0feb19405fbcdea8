"""Doubled precision from error-free transformations, since long double is plain on Windows.

A doubled number is the unevaluated sum of a pair (high, low).
"""

import math
from typing import TypeAlias, TypeVar

import numpy as np

from xlregress.core.numerics.arrays import Array

Pair: TypeAlias = tuple[Array, Array]
Real = TypeVar("Real", float, Array)
BLOCK_CELLS = 12_000  # few, since each operation here makes many arrays of its operands' size


def two_sum(a: Array, b: Array) -> Pair:
    """a + b and its rounding error (Knuth)."""
    total = a + b
    b_share = total - a
    return total, (a - (total - b_share)) + (b - b_share)


def two_product(a: Real, b: Real) -> tuple[Real, Real]:
    """a × b and its rounding error (Dekker)."""
    product, a_big, b_big = a * b, a * 134217729.0, b * 134217729.0
    a_top, b_top = a_big - (a_big - a), b_big - (b_big - b)
    a_rest, b_rest = a - a_top, b - b_top
    return product, a_top * b_top - product + a_top * b_rest + a_rest * b_top + a_rest * b_rest


def times(a: Pair, b: Array) -> Pair:
    product, error = two_product(a[0], b)
    return product, error + a[1] * b


def matmul(a: Array, b: Array, a_low: Array | None = None, b_low: Array | None = None) -> Pair:
    """(a + a_low) @ (b + b_low) to about 30 digits of each row of a times the largest of b.

    Ozaki's scheme: cut the factors into slices so short that BLAS multiplies and adds them exactly.
    """
    bits = (53 - math.ceil(math.log2(a.shape[1] + 1))) // 2
    a_first, a_second, a_rest = _slices(a, np.abs(a).max(axis=1, keepdims=True), bits)
    b_first, b_second, b_rest = _slices(b, np.abs(b).max(initial=0.0), bits)
    if a_low is not None:
        a_rest += a_low
    if b_low is not None:
        b_rest += b_low
    high, low = two_sum(a_first @ b_first, a_first @ b_second + a_second @ b_first)
    low += (a_first + a_second) @ b_rest + a_second @ b_second + a_rest @ b
    return two_sum(high, low)


def _slices(values: Array, largest: Array, bits: int) -> tuple[Array, Array, Array]:
    # Adding and removing a large constant rounds to a multiple of its last bit.
    rounder = np.ldexp(1.5, np.frexp(largest)[1] + (52 - bits))
    first = (values + rounder) - rounder
    rest = values - first
    rounder = rounder * 2.0**-bits
    second = (rest + rounder) - rounder
    rest -= second
    return first, second, rest
