import numpy as np
import pytest

from xlregress.core.methods.nonlinear.curve import Curve
from xlregress.core.methods.nonlinear.tape import Tape, tape_of
from xlregress.core.model.expression import (
    FUNCTIONS,
    OPERATORS,
    Call,
    Parameter,
    Variable,
    evaluate,
)
from xlregress.core.model.table import Table
from xlregress.sheet.language.models import read_model

CALLS = [(name, 1 if name == "negate" else 2) for name in OPERATORS] + [
    (name, count)
    for name, (_, fewest, most) in FUNCTIONS.items()
    for count in range(max(fewest, 1), min(most, 3) + 1)
]


@pytest.mark.parametrize(("function", "count"), CALLS)
def test_every_derivative_agrees_with_a_complex_step(function, count):
    names = tuple("abc"[:count])
    table = Table(names, np.random.default_rng(0).uniform(0.1, 0.9, (20, count)))
    call = Call(function, tuple(Call("*", (Parameter(n), Variable(n))) for n in names))
    equation = Call("*", (call, Parameter("a")))

    def at(values):
        known = {Parameter(n): v for n, v in zip(names, values, strict=True)}
        return evaluate(equation, lambda leaf: known.get(leaf, table.column(leaf.name)))

    parameters = np.array([0.9, 1.05, 0.8][:count])
    values, jacobian = Curve.over(Tape(equation, names), table)(parameters)
    assert values == pytest.approx(at(parameters))
    expected = [at(parameters + 1e-30j * step).imag * 1e30 for step in np.eye(count)]
    assert jacobian == pytest.approx(np.array(expected), rel=1e-12)


@pytest.mark.parametrize(
    ("equation", "linear"),
    [
        ("a + b*EXP(c*x)", "ab"),
        ("a*(x + b)/(x + c)", "a"),
        ("(a + b*x)/(1 + c*x)", "ab"),
        ("IF(x<c, a, b*x)", "ab"),
        ("a*x + a^2", ""),
    ],
)
def test_finds_the_linear_parameters(equation, linear):
    tape = tape_of(read_model(f"y = {equation}", ("x",), "y"))
    assert "".join(tape.parameters[j] for j in tape.linear) == linear
