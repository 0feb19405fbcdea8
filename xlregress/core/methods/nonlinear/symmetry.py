"""One choice among parameters that draw the very same curve.

A width that is only ever squared has no sign, and two peaks can trade names. A start settles
such matters. Without one, parameters are positive where they can be, and like terms ascend.
"""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from xlregress.core.arrays import Array
from xlregress.core.expression import Call, Expression, Parameter, render, walk
from xlregress.core.methods.nonlinear.curve import Curve, Target
from xlregress.core.methods.nonlinear.swarm import project
from xlregress.core.methods.nonlinear.tape import Tape

_ROWS = 500  # enough to tell whether two curves are the same


def conventional(curve: Curve, parameters: Array, wished: Mapping[int, float]) -> Array:
    """`wished` holds values whose signs and order should be followed."""
    tape = curve.tape
    signs = {j: math.copysign(1.0, wished.get(j, 1.0)) for j in tape.nonlinear}
    wrong = [j for j, sign in signs.items() if parameters[j] * sign < 0]
    for flipped in [wrong] * (len(wrong) > 1) + [[j] for j in wrong]:
        if parameters[flipped[0]] * signs[flipped[0]] < 0:
            trial = parameters.copy()
            trial[flipped] *= -1
            parameters = _if_same(curve, parameters, trial)
    for j in _phases(tape):
        trial = parameters.copy()
        trial[j] = wished.get(j, 0.0) + math.remainder(trial[j] - wished.get(j, 0.0), math.tau)
        parameters = _if_same(curve, parameters, trial)
    for terms in _like_terms(tape):
        keys = [next((j for j in term if j in tape.nonlinear), term[0]) for term in terms]
        places = np.argsort([wished.get(j, 0.0) for j in keys], kind="stable")
        before, parameters = parameters, parameters.copy()
        parameters[terms[places]] = before[terms[np.argsort(before[keys], kind="stable")]]
    return parameters


def _if_same(curve: Curve, parameters: Array, trial: Array) -> Array:
    """The trial, with its linear parameters adjusted, if it can draw the same curve."""
    if curve.rows > _ROWS:
        curve = curve.take(np.linspace(0, curve.rows - 1, _ROWS).astype(np.intp))
    values = curve.tape.forward(list(parameters), curve.constants)[-1]
    found = project(curve, Target.of(values, None), trial[None])
    return found.parameters[0] if found.squares[0] < 1e-20 else parameters


def _phases(tape: Tape) -> list[int]:
    """The parameters that are added inside a sine or a cosine."""
    waves = {step.arguments[0] for step in tape.steps if step.name in ("SIN", "COS")}
    sums = (step for step in tape.steps if step.result in waves and step.name in ("+", "-"))
    return [slot for step in sums for slot in step.arguments if slot in tape.nonlinear]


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
