"""Typed terms, equations and weights, with their names looked up among the columns."""

from typing import NamedTuple

from xlregress.core.model.expression import (
    FUNCTIONS,
    OPERATORS,
    Call,
    Expression,
    Number,
    Parameter,
    Variable,
    render,
    variables,
)
from xlregress.core.model.specification import Model, Term
from xlregress.sheet.cells.columns import match_column
from xlregress.sheet.cells.grids import name_key
from xlregress.sheet.language.model_syntax import BRACKETS, check_depth, parse
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import suggestion

MOST_PARAMETERS = 50


class Scope(NamedTuple):
    """The names that a model can use."""

    x_names: tuple[str, ...]
    y_name: str
    sole_predictor: str | None = None  # what x means, where the range has other columns too

    def is_y(self, typed: str) -> bool:
        return name_key(typed) in ("y", name_key(self.y_name))

    def column(self, typed: str) -> str | None:
        found = match_column(typed, self.x_names)
        if found is None and name_key(typed) == "x":
            return self.sole_predictor
        return self.y_name if found is None and self.is_y(typed) else found


def typed_model(text: str, scope: Scope) -> Model:
    left, sign, right = parse(text)
    log_y = left is not None and _is_log_of_y(left, scope)
    if sign == "=":
        model = Model(text, equation=_Resolver(scope, {}).resolve_whole(right), log_y=log_y)
        _check_equation(model)
    else:
        resolver = _Resolver(scope, None)
        terms = (_factors(resolver.resolve_whole(node)) for node in _summands(right))
        model = Model(text, tuple({frozenset(term): term for term in terms}.values()), log_y=log_y)
    if Variable(scope.y_name) in model.inputs and scope.y_name not in scope.x_names:
        raise RegressionError(
            f'"{scope.y_name}" is y, so it cannot explain itself. Take it out of the model; '
            "LAG(y, 1) is its value in the row above."
        )
    return model


def curve_model(name: str, equation: str, column: str) -> Model:
    """A named curve, whose parameters keep their names whatever the headers."""
    resolver = _Resolver(Scope((column,), ""), {}, only="x")
    return Model(name, equation=resolver.resolve_whole(parse(equation).right))


def weight_formula(text: str, scope: Scope) -> Expression:
    left, _, right = parse(text.lstrip("= "), "weights formula")
    formula = _Resolver(scope, None).resolve_whole(right)
    if left is not None or not variables(formula):
        raise RegressionError(
            f'The weights "{text[:60]}" must be a range, or a formula of columns such as "1/x^2".'
        )
    return formula


class _Resolver:
    def __init__(
        self, scope: Scope, parameters: dict[str, Parameter] | None, only: str | None = None
    ) -> None:
        """With `parameters`, a name that is not a column is one. `only` is the sole column name."""
        self.scope, self.parameters, self.only = scope, parameters, only

    def resolve_whole(self, node: Expression) -> Expression:
        check_depth(node)
        return self._resolve(node, 0)

    def _resolve(self, node: Expression, lag: int) -> Expression:
        if isinstance(node, Number):
            return node
        if not isinstance(node, Call):
            return self._name(node, lag)
        function, arguments = node.function, node.arguments
        if function == BRACKETS:
            return self._resolve(arguments[0], lag)
        if function == "LAG":
            steps = _lag_steps(arguments)
            return self._resolve(arguments[0], lag + steps)
        if function == "POWER" and len(arguments) == 2:
            function = "^"
        if function not in OPERATORS:
            _check_call(function, len(arguments))
        resolved = tuple(self._resolve(argument, lag) for argument in arguments)
        if function == "^" and resolved[0] == Parameter("e"):
            raise RegressionError("e is no constant in a formula. Write EXP(...) for e^(...).")
        return Call(function, resolved)

    def _name(self, node: Variable | Parameter, lag: int) -> Expression:
        typed = node.name
        column = self.scope.column(typed) if self.only in (None, typed) else None
        if column is not None:
            return Variable(column, lag)
        if name_key(typed) == "x":
            raise RegressionError(
                'x has several columns, so "x" is unclear. Use their headers, or x1, x2...'
            )
        if self.parameters is not None and isinstance(node, Parameter) and " " not in typed:
            return self.parameters.setdefault(typed.casefold(), node)
        equation = "" if self.parameters is not None else ' An equation starts with "y = ".'
        raise RegressionError(
            f'"{typed[:60]}" is not a column of x. {suggestion(typed, self.scope.x_names)}'
            + (equation if len(typed) <= 2 else "")
        )


def _summands(node: Expression) -> list[Expression]:
    found = []
    while isinstance(node, Call) and node.function in ("+", "-"):
        if node.function == "-":
            raise RegressionError(
                "Terms are joined by + alone. Put a difference in brackets, as in (A - B); to "
                "leave out the constant, add the option intercept=no."
            )
        node, last = node.arguments
        found.append(last)
    return [node, *reversed(found)]


def _factors(node: Expression) -> Term:
    if not variables(node):
        raise RegressionError(
            f"The term {render(node)[:60]} uses no column. Remove it: the intercept is included "
            "unless you add the option intercept=no."
        )
    factors, pending = [], [node]
    while pending:
        part = pending.pop()
        if isinstance(part, Call) and part.function == "*":
            pending += reversed(part.arguments)
        else:
            factors.append(part)
    repeats = {factor: factors.count(factor) for factor in factors}
    return tuple(f if n == 1 else Call("^", (f, Number(n))) for f, n in repeats.items())


def _is_log_of_y(left: Expression, scope: Scope) -> bool:
    is_log = isinstance(left, Call) and left.function == "LN" and len(left.arguments) == 1
    inner = left.arguments[0] if isinstance(left, Call) and is_log else left
    if isinstance(inner, Variable | Parameter) and scope.is_y(inner.name):
        return is_log
    also = "" if scope.y_name == "y" else f' ("{scope.y_name}" stands for y too)'
    raise RegressionError(
        f"The left side of a model must be y or LN(y){also}. To transform y in another way, "
        "do so in the y argument, as in SQRT(A2:A9)."
    )


def _lag_steps(arguments: tuple[Expression, ...]) -> int:
    steps = arguments[1] if len(arguments) == 2 else Number(1.0 if len(arguments) == 1 else 0.0)
    if not (isinstance(steps, Number) and steps.value >= 1 and steps.value.is_integer()):
        raise RegressionError("LAG takes a column and a whole number of rows, as in LAG(Ads, 1).")
    return int(steps.value)


def _check_call(function: str, given: int) -> None:
    if function not in FUNCTIONS:
        raise RegressionError(
            f"{function[:40]}(...) is not a function that a model can use. "
            f"{suggestion(function, [*FUNCTIONS, 'LAG', 'POWER'], 25)} A header that has brackets "
            "goes in [square brackets], and a product needs *."
        )
    _, fewest, most = FUNCTIONS[function]
    if not fewest <= given <= most:
        wanted = str(fewest) if fewest == most else f"{fewest} to {most}"
        raise RegressionError(
            f"{function} takes {wanted} arguments, not {given}. Correct the call."
        )


def _check_equation(model: Model) -> None:
    if not model.parameters:
        raise RegressionError(
            'The equation has no parameter to fit. Add some, as in "y = a + b*x", or list terms '
            'without "y =".'
        )
    if not model.inputs:
        raise RegressionError("The equation uses no column of x. Check the spelling of its names.")
    if len(model.parameters) > MOST_PARAMETERS:
        raise RegressionError(f"The equation has over {MOST_PARAMETERS} parameters. Use fewer.")
