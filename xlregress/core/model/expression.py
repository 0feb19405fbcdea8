"""Arithmetic in Excel's syntax as a tree, which is evaluated by walking it and never by `eval`."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import quote


@dataclass(frozen=True, slots=True)
class Number:
    value: float


@dataclass(frozen=True, slots=True)
class Label(Number):
    """A constant in words, which a column is compared with: TRUE, FALSE or a text in quotes.

    A text has no value of its own. `values_of` puts the code of its category in its place.
    """

    text: str
    is_text: bool = True
    column: str = ""


@dataclass(frozen=True, slots=True)
class Variable:
    """A column of the data, or a part of its dates, `lag` rows earlier."""

    column: str
    lag: int = 0
    part: str = ""  # one of DATE_PARTS

    @property
    def name(self) -> str:
        return self.around(self.column) if self.lag or self.part else self.column

    def around(self, column: str) -> str:
        """As a term, given the column's spelling."""
        text = f"{self.part}({column})" if self.part else column
        return f"LAG({text}, {self.lag})" if self.lag else text


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str


@dataclass(frozen=True, slots=True)
class Call:
    function: str  # a key of FUNCTIONS or OPERATORS, or EXACT
    arguments: tuple["Expression", ...]


Expression: TypeAlias = Number | Variable | Parameter | Call


def _comparison(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda a, b: 1.0 * test(np.real(a), np.real(b))


def _extreme(beats: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: reduce(lambda a, b: np.where(beats(b.real, a.real), b, a), values)


# Every function also accepts complex numbers, so that derivatives can be taken by a complex step.
# Name: (function, fewest arguments, most arguments).
FUNCTIONS: Mapping[str, tuple[Callable[..., Any], int, int]] = {
    "LN": (np.log, 1, 1),
    "LOG": (lambda a, base=10.0: np.log10(a) / np.log10(base), 1, 2),
    "LOG10": (np.log10, 1, 1),
    "EXP": (np.exp, 1, 1),
    "SQRT": (np.sqrt, 1, 1),
    "ABS": (lambda a: a * np.sign(np.real(a)), 1, 1),
    "SIGN": (lambda a: np.sign(np.real(a)), 1, 1),
    "SIN": (np.sin, 1, 1),
    "COS": (np.cos, 1, 1),
    "TAN": (np.tan, 1, 1),
    "ASIN": (np.arcsin, 1, 1),
    "ACOS": (np.arccos, 1, 1),
    "ATAN": (np.arctan, 1, 1),
    "SINH": (np.sinh, 1, 1),
    "COSH": (np.cosh, 1, 1),
    "TANH": (np.tanh, 1, 1),
    "PI": (lambda: np.float64(np.pi), 0, 0),
    "MAX": (_extreme(np.greater), 2, 30),
    "MIN": (_extreme(np.less), 2, 30),
    "IF": (lambda test, a, b: np.where(np.real(test) != 0, a, b), 3, 3),
    # It is typed and shown with one argument. The second is the same, a row earlier.
    "DIFF": (np.subtract, 2, 2),
}
# Symbol: (function, precedence). As in Excel, a leading minus binds tighter than a power.
OPERATORS: Mapping[str, tuple[Callable[..., Any], int]] = {
    "<": (_comparison(np.less), 0),
    "<=": (_comparison(np.less_equal), 0),
    ">": (_comparison(np.greater), 0),
    ">=": (_comparison(np.greater_equal), 0),
    "=": (_comparison(np.equal), 0),
    "<>": (_comparison(np.not_equal), 0),
    "+": (np.add, 1),
    "-": (np.subtract, 1),
    "*": (np.multiply, 2),
    "/": (np.divide, 2),
    "^": (lambda a, b: a**b, 3),
    "negate": (np.negative, 4),
}

CATEGORY_TESTS = ("=", "<>", "EXACT")
DATE_PARTS = ("YEAR", "QUARTER", "MONTH", "WEEKDAY")


def evaluate(expression: Expression, value_of: Callable[[Variable | Parameter], Any]) -> Any:
    """An array or a numpy scalar; NaN or infinite where the arithmetic is undefined."""
    if isinstance(expression, Call):
        values = [evaluate(argument, value_of) for argument in expression.arguments]
        return (OPERATORS.get(expression.function) or FUNCTIONS[expression.function])[0](*values)
    if not isinstance(expression, Number):
        return value_of(expression)
    if isinstance(expression, Label) and expression.is_text:
        raise RegressionError(
            f'"{expression.column}" is read as numbers, so it cannot be compared with the text '
            f"{quote(expression.text)}. Compare it with a number, or add the option "
            f"categorical={quoted(expression.column)}."
        )
    return np.float64(expression.value)


def walk(expression: Expression) -> Iterator[Expression]:
    """Every node, each before its arguments."""
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from walk(argument)


def is_comparison(expression: Expression) -> bool:
    return isinstance(expression, Call) and (
        expression.function == "EXACT" or OPERATORS.get(expression.function, (None, 1))[1] == 0
    )


def variables(*expressions: Expression) -> tuple[Variable, ...]:
    nodes = (node for expression in expressions for node in walk(expression))
    return tuple(dict.fromkeys(node for node in nodes if isinstance(node, Variable)))


def quoted(name: str) -> str:
    """A column's name as it is typed in a model."""
    return name if re.fullmatch(r"[^\W\d][\w.]*", name) else f"[{name.replace(']', ']]')}]"


def spelt_leaf(leaf: Variable | Parameter) -> str:
    """As it is typed in a model."""
    return leaf.around(quoted(leaf.column)) if isinstance(leaf, Variable) else quoted(leaf.name)


def with_subtractions(expression: Expression) -> Expression:
    """With each DIFF written out, as a cell needs it."""
    if not isinstance(expression, Call):
        return expression
    function = "-" if expression.function == "DIFF" else expression.function
    return Call(function, tuple(map(with_subtractions, expression.arguments)))


def text_literal(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def number_text(value: float, digits: int = 15) -> str:
    return f"{value + 0.0:.{digits}g}".replace("e", "E")


def render(
    expression: Expression,
    spell: Callable[[Variable | Parameter], str] = lambda leaf: leaf.name,
    within: int = 0,
) -> str:
    """Text with the same meaning in Excel and on paper, bracketed to stand `within` an operator."""
    if isinstance(expression, Label):
        return text_literal(expression.text) if expression.is_text else expression.text
    if isinstance(expression, Call) and expression.function not in OPERATORS:
        shown = expression.arguments[: 1 if expression.function == "DIFF" else None]
        return f"{expression.function}({', '.join(render(a, spell) for a in shown)})"
    if not isinstance(expression, Call):
        text = (
            number_text(expression.value) if isinstance(expression, Number) else spell(expression)
        )
        return f"({text})" if text.startswith("-") and within > 1 else text
    symbol, precedence = expression.function, OPERATORS[expression.function][1]
    if symbol == "negate":
        text, precedence = "-" + render(expression.arguments[0], spell, 4), 2
    else:
        left, right = expression.arguments
        left_text = render(left, spell, precedence + (symbol == "^"))
        joint = f" {symbol} " if precedence == 1 else symbol
        text = left_text + joint + render(right, spell, precedence + 1)
    return f"({text})" if precedence < within else text
