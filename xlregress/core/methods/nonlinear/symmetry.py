"""One choice among parameters that draw the very same curve.

A width that is only ever squared has no sign, and two peaks can trade names. A start settles
such matters. Without one, parameters are positive where they can be, and like terms ascend.
"""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations, islice

import numpy as np

from xlregress.core.methods.nonlinear.curve import Curve, Target
from xlregress.core.methods.nonlinear.swarm import project
from xlregress.core.methods.nonlinear.tape import Tape
from xlregress.core.model.expression import Call, Expression, Parameter, render, walk
from xlregress.core.numerics.arrays import Array

_ROWS = 500  # enough to tell whether two curves are the same


def conventional(curve: Curve, parameters: Array, wished: Mapping[int, float]) -> Array:
    """`wished` holds values whose signs and order should be followed."""
    tape = curve.tape
    phases = _phases(tape)
    parameters = _with_signs(curve, parameters, wished, phases)
    for j in phases:
        parameters = parameters.copy()
        near = wished.get(j, 0.0)
        parameters[j] = near + math.remainder(parameters[j] - near, math.tau)
    for terms in _like_terms(tape):
        keys = [next((j for j in term if j in tape.nonlinear), term[0]) for term in terms]
        places = np.argsort([wished.get(j, 0.0) for j in keys], kind="stable")
        before, parameters = parameters, parameters.copy()
        parameters[terms[places]] = before[terms[np.argsort(before[keys], kind="stable")]]
    return parameters


def _with_signs(
    curve: Curve, parameters: Array, wished: Mapping[int, float], phases: list[int]
) -> Array:
    tape = curve.tape
    # What a wrong sign costs: most where it was asked for, nothing in a phase.
    signs = np.array([math.copysign(1.0, wished.get(j, 1.0)) for j in range(len(parameters))])
    costs = np.array([(1 + 9 * (j in wished)) * (j not in phases) for j in range(len(signs))])
    costs[tape.nonlinear] *= 3
    while tape.nonlinear and (cost := (parameters * signs < 0) @ costs):
        part = curve.thinned(_ROWS)
        values = part.values(parameters)
        trials = np.array(list(_moves(parameters, tape.nonlinear, signs, phases)))
        trials, squares = project(part, Target.of(values, None), trials)
        trial_costs = np.where(squares < 1e-20, (trials * signs < 0) @ costs, cost)
        if trial_costs.min() >= cost:
            break
        parameters = trials[trial_costs.argmin()]
    return parameters


def _moves(parameters: Array, bent: list[int], signs: Array, phases: list[int]) -> Iterator[Array]:
    """Changes that leave some equations' curves as they are, once the linear parameters follow."""
    unit = np.eye(len(parameters))
    wrong = [j for j in bent if parameters[j] * signs[j] < 0]
    pairs = list(islice(combinations(bent, 2), 100))
    for flipped in (wrong, *([j] for j in wrong), *map(list, pairs)):
        yield parameters * (1 - 2 * unit[flipped].sum(axis=0))
    for i, j in pairs:
        yield parameters + (unit[i] - unit[j]) * (parameters[j] - parameters[i])
    for j in phases:
        yield parameters + math.pi * unit[j]


def _phases(tape: Tape) -> list[int]:
    """The parameters whose one use is to be added inside a sine or a cosine."""
    sums = (step for step in tape.steps if step.result in tape.waves and step.name in ("+", "-"))
    added = [slot for step in sums for slot in step.arguments if slot in tape.nonlinear]
    return [j for j in added if sum(step.arguments.count(j) for step in tape.steps) == 1]


@lru_cache(maxsize=256)
def _like_terms(tape: Tape) -> list[np.ndarray]:
    """For each set of summands that differ only in their parameters: those, as terms × places."""
    groups: list[tuple[list[str], list[tuple[bool, Expression]]]] = []
    for sign, node in _summands(tape.equation, True):
        names, nodes = [n.name for n in walk(node) if isinstance(n, Parameter)], [(sign, node)]
        for group in [group for group in groups if set(group[0]) & set(names)]:
            groups.remove(group)  # summands that share a parameter move together
            names, nodes = group[0] + names, group[1] + nodes
        groups.append((list(dict.fromkeys(names)), nodes))
    alike: dict[object, list[list[int]]] = {}
    for names, nodes in (group for group in groups if group[0]):
        blanks = {Parameter(name): f"\0{place}" for place, name in enumerate(names)}
        shape = tuple((sign, _spelt(node, blanks)) for sign, node in nodes)
        alike.setdefault(shape, []).append([tape.parameters.index(name) for name in names])
    return [np.array(terms) for terms in alike.values() if len(terms) > 1]


def _spelt(node: Expression, blanks: Mapping[Parameter, str]) -> str:
    return render(node, lambda leaf: blanks[leaf] if isinstance(leaf, Parameter) else leaf.name)


def _summands(node: Expression, sign: bool) -> Iterator[tuple[bool, Expression]]:
    if isinstance(node, Call) and node.function in ("+", "-"):
        yield from _summands(node.arguments[0], sign)
        yield from _summands(node.arguments[1], sign == (node.function == "+"))
    else:
        yield sign, node
