"""An equation as a list of steps: run forwards for its values, backwards for exact derivatives."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from xlregress.core.model.expression import FUNCTIONS, OPERATORS, Call, Expression, Parameter, walk
from xlregress.core.model.specification import Model

# For each argument: (derivative of the equation by the result, result, *arguments) to the
# derivative of the equation by that argument. None where the result only jumps.
_Rule = Callable[..., Any] | None
_RULES: Mapping[str, tuple[_Rule, ...]] = {
    "+": (lambda d, *_: d, lambda d, *_: d),
    **dict.fromkeys(("-", "DIFF"), (lambda d, *_: d, lambda d, *_: -d)),
    "*": (lambda d, f, a, b: d * b, lambda d, f, a, b: d * a),
    "/": (lambda d, f, a, b: d / b, lambda d, f, a, b: -(f / b) * d),
    "^": (lambda d, f, a, b: d * b * (f / a), lambda d, f, a, b: d * f * np.log(a)),
    "negate": (lambda d, *_: -d,),
    "LN": (lambda d, f, a: d / a,),
    "LOG": (
        lambda d, f, a, base=10.0: d / (a * np.log(base)),
        lambda d, f, a, base: -d * f / (base * np.log(base)),
    ),
    "LOG10": (lambda d, f, a: d / (a * np.log(10.0)),),
    "EXP": (lambda d, f, a: d * f,),
    "SQRT": (lambda d, f, a: d / (2 * f),),
    "ABS": (lambda d, f, a: d * np.sign(a),),
    "SIN": (lambda d, f, a: d * np.cos(a),),
    "COS": (lambda d, f, a: -d * np.sin(a),),
    "TAN": (lambda d, f, a: d * (1 + f * f),),
    "ASIN": (lambda d, f, a: d / np.sqrt(1 - a * a),),
    "ACOS": (lambda d, f, a: -d / np.sqrt(1 - a * a),),
    "ATAN": (lambda d, f, a: d / (1 + a * a),),
    "SINH": (lambda d, f, a: d * np.cosh(a),),
    "COSH": (lambda d, f, a: d * np.sinh(a),),
    "TANH": (lambda d, f, a: d / np.cosh(a) ** 2,),
    "IF": (
        None,
        lambda d, f, test, *_: np.where(test != 0, d, 0.0),
        lambda d, f, test, *_: np.where(test != 0, 0.0, d),
    ),
}
_ONE = np.float64(1.0)


class Step(NamedTuple):
    name: str
    function: Callable[..., Any]
    arguments: tuple[int, ...]  # slots
    result: int


class Tape:
    """Slots hold the parameters, then the `constants`, then each step's result."""

    def __init__(self, equation: Expression, parameters: tuple[str, ...]) -> None:
        self.equation, self.parameters = equation, parameters
        # The largest parts without a parameter: numbers, columns, and arithmetic on those.
        self.constants = tuple(dict.fromkeys(_constants(equation)))
        self.steps: list[Step] = []
        self._depends = [{j} for j in range(len(parameters))] + [set() for _ in self.constants]
        self._record(equation)
        self.linear: list[int] = []  # the equation is linear in all of these at once
        for j in range(len(parameters)):
            self.linear += [j] * self._is_linear({*self.linear, j})
        self.nonlinear = [j for j in range(len(parameters)) if j not in self.linear]
        self._plans: dict[tuple[int, ...], list[tuple[Any, Step, int]]] = {}
        reached = {slot for *_, slot in self._plan(tuple(range(len(parameters))))}
        # The c of IF(x<c, a, b), by which the equation has no derivative.
        self.thresholds = [j for j in self.nonlinear if j not in reached]
        # The slots that hold an angle.
        self.waves = [s.arguments[0] for s in self.steps if s.name in ("SIN", "COS", "TAN")]
        self.has_corners = any(
            step.name in ("ABS", "MAX", "MIN") or step.name not in _RULES for step in self.steps
        )

    def forward(self, parameters: Sequence[Any], constants: Sequence[Any]) -> list[Any]:
        """Every slot; the last is the equation's value. Any shapes that broadcast will do."""
        slots = [*parameters, *constants]
        for _, function, arguments, _ in self.steps:
            slots.append(function(*[slots[i] for i in arguments]))
        return slots

    def backward(self, slots: list[Any], wanted: Sequence[int], limits: bool) -> list[Any]:
        """The derivatives by the wanted parameters.

        With `limits`, 0·∞ counts as 0, which is its limit in x^b or (c/x)^b at a dose of 0.
        """
        count = len(self.parameters)
        found: dict[int, Any] = {len(slots) - 1: _ONE}
        for rule, (_, _, arguments, result), slot in self._plan(tuple(wanted)):
            share = rule(found[result], slots[result], *[slots[i] for i in arguments])
            if limits and slot < count:
                share = np.where(np.isfinite(share), share, 0.0)
            found[slot] = found[slot] + share if slot in found else share
        return [found.get(j, 0.0) for j in wanted]

    def _record(self, node: Expression) -> int:
        if isinstance(node, Parameter):
            return self.parameters.index(node.name)
        if not isinstance(node, Call) or node in self.constants:
            return len(self.parameters) + self.constants.index(node)
        arguments = tuple(map(self._record, node.arguments))
        function = (OPERATORS.get(node.function) or FUNCTIONS[node.function])[0]
        self.steps.append(Step(node.function, function, arguments, len(self._depends)))
        self._depends.append(set().union(*(self._depends[i] for i in arguments)))
        return len(self._depends) - 1

    def _plan(self, wanted: tuple[int, ...]) -> list[tuple[Any, Step, int]]:
        """The rules that lead from the equation down to these parameters."""
        if wanted not in self._plans:
            plan, reached = [], {len(self._depends) - 1}
            for step in (step for step in reversed(self.steps) if step.result in reached):
                for rule, slot in zip(_rules(step), step.arguments, strict=False):
                    if rule is not None and not self._depends[slot].isdisjoint(wanted):
                        plan.append((rule, step, slot))
                        reached.add(slot)
            self._plans[wanted] = plan
        return self._plans[wanted]

    def _is_linear(self, chosen: Collection[int]) -> bool:
        for name, _, arguments, _ in self.steps:
            varies = [not self._depends[i].isdisjoint(chosen) for i in arguments]
            allowed = {"*": not all(varies), "/": not varies[-1], "IF": not varies[0]}
            if name not in ("+", "-", "negate") and not allowed.get(name, not any(varies)):
                return False
        return True


@lru_cache(maxsize=256)
def tape_of(model: Model) -> Tape:
    assert model.equation is not None
    return Tape(model.equation, model.parameters)


def _constants(node: Expression) -> list[Expression]:
    if not any(isinstance(part, Parameter) for part in walk(node)):
        return [node]
    arguments = node.arguments if isinstance(node, Call) else ()
    return [constant for argument in arguments for constant in _constants(argument)]


def _rules(step: Step) -> Sequence[_Rule]:
    if step.name in ("MAX", "MIN"):
        return [
            lambda d, f, *values, i=i: np.where(values[i] == f, d, 0.0)
            for i in range(len(step.arguments))
        ]
    return _RULES.get(step.name, ())
