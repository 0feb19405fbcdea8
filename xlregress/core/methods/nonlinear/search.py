"""The search for a start. Its draws are seeded, so the same data always gives the same fit."""

from collections.abc import Mapping

import numpy as np

from xlregress.core.methods.nonlinear.curve import Curve, Target
from xlregress.core.methods.nonlinear.magnitudes import Magnitudes
from xlregress.core.methods.nonlinear.swarm import Swarm, improve, joined, project
from xlregress.core.numerics.arrays import Array, Indices

_ROWS = 400  # a larger sample is searched on this many rows, times the thoroughness
_WORK = 6e8  # the most trials × rows × steps of the equation: a few seconds


def search(curve: Curve, target: Target, given: Mapping[int, float], thoroughness: int) -> Array:
    """Starts, best first; none if the equation is never defined. All set out from `given`."""
    tape, random = curve.tape, np.random.default_rng(thoroughness)
    free = [j for j in tape.nonlinear if j not in given]
    is_rugged = bool(free) and (
        bool(tape.waves) or tape.has_corners or len(free) > 2 or thoroughness > 1
    )
    draws = (1024 if is_rugged else 64 * len(free) ** 2) * thoroughness if free else 1
    kept = 24 if is_rugged else 4 * len(free) or 1
    # What one round costs for each row; a descent is worth about 150 trials.
    cost = (len(tape.steps) + len(tape.parameters) ** 2 / 8) * (draws + 150 * kept)
    most_rows = min(_ROWS * thoroughness * (1 + is_rugged), max(int(_WORK / cost), _ROWS))
    if curve.rows > most_rows:
        rows = _some_rows(target.y, most_rows, random)
        curve, target = curve.take(rows), target.take(rows)
    magnitudes, rounds = Magnitudes(curve, target.y), int(_WORK / (cost * curve.rows))

    trials = magnitudes.draw(draws, random)
    trials[:, list(given)] = list(given.values())
    found = _explore(curve, target, trials, kept)
    failures = 0
    for _ in range(min(rounds, 4 * len(free)) if is_rugged and len(found.squares) else 0):
        trials = magnitudes.draw(draws, random)
        if failures % 2 == 0:
            # One peak or wave may be right and another wrong: keep all but two parameters.
            stays = np.ones(trials.shape, dtype=bool)
            stays[np.arange(draws), random.choice(free, (2, draws))] = False
            np.copyto(trials, found.parameters[0], where=stays)
        lowest = found.squares[0]
        found = joined(found, _explore(curve, target, trials, kept)).best(kept)
        failures = 0 if found.squares[0] < lowest * (1 - 1e-4) else failures + 1
        if failures == (4 if len(free) > 3 else 2) or found.squares[0] < 1e-20:
            break
    return found.parameters


def _explore(curve: Curve, target: Target, trials: Array, kept: int) -> Swarm:
    """The valleys that the most promising trials lie in."""
    chosen = _without_aliases(curve, project(curve, target, trials)).best(len(trials))
    if not len(chosen.squares):
        return chosen
    # The very best tend to share a valley, so half the places go to the runners-up.
    ranks = np.geomspace(1, max(len(chosen.squares) / 2, 1), kept).astype(np.intp) - 1
    ranks = np.maximum(ranks, np.arange(kept))[: len(chosen.squares)]
    return _without_aliases(curve, improve(curve, target, chosen.parameters[ranks], 50)).best(kept)


def _without_aliases(curve: Curve, swarm: Swarm) -> Swarm:
    """A wave that turns by more than π between any two rows fits just as a slower one does."""
    is_alias = np.zeros(len(swarm.squares), dtype=bool)
    if curve.tape.waves:
        part = curve.take(np.arange(min(curve.rows, 64)))
        slots = curve.tape.forward(list(swarm.parameters.T[:, :, None]), part.constants)
        for slot in curve.tape.waves:
            turns = np.diff(np.sort(slots[slot]))
            least = np.where(turns > 0, turns, np.inf).min(axis=1, initial=np.inf)
            is_alias |= (least > np.pi) & (least < np.inf)
    return swarm if is_alias.all() else Swarm(*(part[~is_alias] for part in swarm))


def scan(curve: Curve, target: Target, parameters: Array) -> Array:
    """For equations with jumps or corners, where slopes mislead: ever finer grids, on every row."""
    reach = Magnitudes(curve, target.y).typical
    work = curve.rows * len(curve.tape.steps) * len(curve.tape.nonlinear)
    half = int(np.clip(_WORK / 200 / work, 4, 128))
    grid = np.linspace(-1, 1, 2 * half + 1)
    for j in curve.tape.nonlinear:
        for level in range(1 + int(np.log(10.0 * curve.rows) / np.log(half))):
            trials = np.tile(parameters, (len(grid), 1))
            trials[:, j] += grid * reach[j] / half**level
            trials, squares = project(curve, target, trials)
            tied = np.flatnonzero(squares <= squares.min() * (1 + 1e-13))
            parameters = trials[tied[len(tied) // 2]]  # a jump goes midway between two rows
            if len(tied) > 4:
                break
    return parameters


def _some_rows(y: Array, count: int, random: np.random.Generator) -> Indices:
    """A row from each stretch of the data, and y's extremes, so that no narrow peak is missed."""
    rows = ((np.arange(count) + random.random(count)) * (len(y) / count)).astype(np.intp)
    return np.append(np.minimum(rows, len(y) - 1), [y.argmin(), y.argmax()])
