"""Ranks and their disorder: Kendall's tau-b with its test, and what Spearman's r is made from."""

import math
from functools import cache

import numpy as np

from xlregress.core.numerics.arrays import Array, Indices

_LOW_HALF = 2**32 - 1
_SHORT_RUN = 32  # up to this many values, comparing every pair beats sorting
_MOST_EXACT = 33  # rows for which the test uses tau's exact distribution


def codes_of(values: Array) -> Indices:
    """Each value's place among the distinct values. NaN comes last."""
    # One NaN would send numpy to a sort that is several times slower.
    return np.unique(np.fmin(values, np.inf), return_inverse=True)[1]


def stable_order(values: Array) -> Indices:
    """As numpy's stable argsort, but by its sorts that use vector instructions."""
    order = np.argsort(values)
    ordered = values.take(order)
    rises = ordered[1:] != ordered[:-1]
    return order if rises.all() else _sorted_by(np.append(0, rises.cumsum()), order) & _LOW_HALF


def midranks(codes: Indices) -> Array:
    """Ranks about their mean, ties sharing theirs."""
    ties = np.bincount(codes)
    if len(ties) == len(codes) == np.count_nonzero(ties):
        return codes.astype(float) - (len(codes) - 1) / 2
    return (np.cumsum(ties) - (ties + len(codes)) / 2).take(codes)


def inversions(codes: Indices) -> int:
    """How many pairs have the larger code first: a merge sort, all merges of a size at once."""
    merges = ((len(codes) - 1) // _SHORT_RUN).bit_length()
    run = -(-len(codes) >> merges)
    keys = np.full(run << merges, 2**31 - 2, np.int32)
    keys[: len(codes)] = 2 * codes  # the last bit marks the later half of a merge
    runs = keys.reshape(-1, run).T.copy()
    total = sum(int(np.count_nonzero(runs[:-gap] > runs[gap:])) for gap in range(1, run))
    for _ in range(merges):
        pairs = keys.reshape(-1, 2 * run)
        pairs[:, run:] |= 1
        pairs.sort(axis=1)
        later = np.flatnonzero((keys.astype(np.uint8) & 1).view(bool))
        keys &= ~1
        # Each later value has moved forward by the number of earlier ones that exceed it.
        total += len(later) * (len(keys) + run - 1) // 2 - int(later.sum())
        run *= 2
    return total


def kendall_tau(a: Indices, b: Indices) -> tuple[float, float]:
    """Tau-b and its two-sided p-value, from the codes of two columns that both vary."""
    rows, pairs = len(a), math.comb(len(a), 2)
    joint = _sorted_by(a, b)
    discordant = inversions(joint & _LOW_HALF)  # b, in the order of a
    (a_pairs, a_triples), (b_pairs, b_triples) = tied(np.bincount(a)), tied(np.bincount(b))
    both = 0.0
    if a_pairs and b_pairs:
        starts = np.flatnonzero(joint[1:] != joint[:-1]) + 1
        both = tied(np.diff(starts, prepend=0, append=rows))[0]
    score = pairs - a_pairs - b_pairs + both - 2 * discordant
    tau = score / math.sqrt((pairs - a_pairs) * (pairs - b_pairs))
    fewer = min(discordant, pairs - discordant)
    if not a_pairs and not b_pairs:
        if rows <= _MOST_EXACT:
            return tau, min(2 * float(_chances_of_inversions(rows)[fewer]), 1.0)
        if fewer <= 1:
            return tau, 2 * math.exp(-math.lgamma(rows - fewer + 1))
    # Kendall's variance with ties, factored so that nothing cancels.
    triples = math.comb(rows, 3)
    variance = (pairs - a_pairs) * (pairs - b_pairs) / pairs
    variance += (triples - a_triples) * (triples - b_triples) / triples * 2 / 3
    return tau, math.erfc(abs(score) / math.sqrt(2 * variance))


def _sorted_by(first: Indices, second: Indices) -> Indices:
    """Each pair of codes as the two halves of one integer, sorted."""
    joint = np.left_shift(first, 32, dtype=np.int64)
    joint |= second
    joint.sort()
    return joint


def tied(counts: Indices) -> tuple[float, float]:
    """How many pairs, and how many triples, share a value."""
    sizes = counts[counts > 1].astype(float)
    pairs = sizes * (sizes - 1) / 2
    return float(pairs.sum()), float(pairs @ (sizes - 2)) / 3


@cache
def _chances_of_inversions(rows: int) -> Array:
    """For each count, the chance that a random order has no more inversions than that."""
    chances = np.ones(1)
    for size in range(2, rows + 1):
        chances = np.convolve(chances, np.full(size, 1 / size))
    return np.cumsum(chances)
