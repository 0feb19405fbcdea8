"""The search for a start. Its draws are seeded, so the same data always gives the same fit."""

from collections.abc import Mapping

import numpy as np

from xlregress.core.arrays import Array, Indices
from xlregress.core.methods.nonlinear.curve import Curve, Target
from xlregress.core.methods.nonlinear.magnitudes import Magnitudes
from xlregress.core.methods.nonlinear.swarm import Swarm, improve, joined, project

_ROWS = 400  # a larger sample is searched on this many of its rows, times the effort
_WORK = 6e8  # the most trials × rows × steps of the equation: a few seconds
_WAVES = ("SIN", "COS", "TAN")


def search(curve: Curve, target: Target, given: Mapping[int, float], effort: int) -> Array:
    """Starts, best first; none if the equation is never defined. All set out from `given`."""
    tape, random = curve.tape, np.random.default_rng(effort)
    free = [j for j in tape.nonlinear if j not in given]
    waves = any(step.name in _WAVES for step in tape.steps)
    is_rugged = bool(free) and (waves or tape.has_corners or len(free) > 2 or effort > 1)
    most_rows = _ROWS * effort * (2 if is_rugged else 1)
    if curve.rows > most_rows:
        rows = _some_rows(target.y, most_rows, random)
        curve, target = curve.take(rows), target.take(rows)
    magnitudes = Magnitudes(curve, target.y)
    draws = (1024 if is_rugged else 64 * len(free) ** 2) * effort if free else 1
    kept = 24 if is_rugged else 4 * len(free) or 1
    cost = curve.rows * (len(tape.steps) + len(tape.parameters) ** 2 / 8)
    rounds = int(_WORK / (cost * (draws + 150 * kept)))

    trials = magnitudes.draw(draws, random)
    trials[:, list(given)] = list(given.values())
    found = _explore(curve, target, trials, kept)
    failures = 0
    for _ in range(min(rounds, 4 * len(free)) if is_rugged and len(found.squares) else 0):
        # One peak or wave may be right and another wrong: draw again, a few parameters at a time.
        trials = magnitudes.draw(draws, random)
        stays = np.ones(trials.shape, dtype=bool)
        for _ in range(2):
            stays[np.arange(draws), random.choice(free, draws)] = False
        np.copyto(trials, found.parameters[0], where=stays)
        lowest = found.squares[0]
        found = joined(found, _explore(curve, target, trials, kept)).best(kept)
        failures = 0 if found.squares[0] < lowest * (1 - 1e-4) else failures + 1
        if failures == 2 or found.squares[0] < 1e-20:
            break
    return found.parameters


def _explore(curve: Curve, target: Target, trials: Array, kept: int) -> Swarm:
    """The valleys that the most promising trials lie in."""
    chosen = project(curve, target, trials).best(len(trials))
    if not len(chosen.squares):
        return chosen
    # The very best tend to share a valley, so half the places go to the runners-up.
    ranks = np.geomspace(1, max(len(chosen.squares) / 2, 1), kept).astype(np.intp) - 1
    ranks = np.maximum(ranks, np.arange(kept))[: len(chosen.squares)]
    return improve(curve, target, chosen.parameters[ranks], 50).best(kept)


def _some_rows(y: Array, count: int, random: np.random.Generator) -> Indices:
    """A row from each stretch of the data, and y's extremes, lest a narrow peak be missed."""
    rows = ((np.arange(count) + random.random(count)) * (len(y) / count)).astype(np.intp)
    return np.append(np.minimum(rows, len(y) - 1), [y.argmin(), y.argmax()])
