"""Typed terms, equations and weights, with their names looked up among the columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

from xlregress.core.model.expression import (
    CATEGORY_TESTS,
    DATE_PARTS,
    FUNCTIONS,
    OPERATORS,
    Call,
    Expression,
    Label,
    Number,
    Parameter,
    Variable,
    quoted,
    render,
    spelt_leaf,
    variables,
    walk,
    with_subtractions,
)
from xlregress.core.model.specification import Model, Term
from xlregress.sheet.cells.columns import match_column
from xlregress.sheet.cells.grids import name_key
from xlregress.sheet.language.model_syntax import (
    BRACKETS,
    LOWER_CASE_LOG,
    PRODUCT_ALONE,
    check_depth,
    parse,
)
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.phrases import quote, suggestion

MOST_PARAMETERS = 50
_MOST_DIFFS = 4
_MOST_CROSSED = 5  # factors, for which a question spells out every lower product
_LONGEST_OFFER = 400  # characters, past which a question shows only the terms in doubt
_TRUTHS = {"true": Label(1.0, "TRUE", is_text=False), "false": Label(0.0, "FALSE", is_text=False)}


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
    if sign == "=" and isinstance(right, Label):
        raise RegressionError(f"A test needs brackets to be a term. Write ({text[:60]}).")
    diff_y = left is not None and _is_change_in_y(left, scope)
    log_y = left is not None and not diff_y and _is_log_of_y(left, scope)
    if sign == "=":
        equation = with_subtractions(_Resolver(scope, {}).resolve_whole(right))
        model = Model(text, equation=equation, log_y=log_y)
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
    if sign == "~":
        y = quoted(scope.y_name)
        shown = f"DIFF({y})" if diff_y else f"LN({y})" if log_y else y
        _ask_if_r_differs(_summands(right), scope, shown)
    return replace(model, diff_y=True) if diff_y else model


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
        self,
        scope: Scope,
        parameters: dict[str, Parameter] | None,
        only: str | None = None,
        log: str = "LOG",
    ) -> None:
        """With `parameters`, a name that is not a column is one. `only` is the sole column name."""
        self.scope, self.parameters, self.only, self.log = scope, parameters, only, log

    def resolve_whole(self, node: Expression) -> Expression:
        check_depth(node)
        return self._resolve(node, 0)

    def _resolve(self, node: Expression, lag: int) -> Expression:
        if isinstance(node, Label):
            raise _misplaced_text(node)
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
        if function == "DIFF":
            return self._change(node, lag)
        if function in DATE_PARTS:
            return self._date_part(node, lag)
        if function == "POWER" and len(arguments) == 2:
            function = "^"
        elif function == LOWER_CASE_LOG:
            function = self.log
        elif function == PRODUCT_ALONE:
            if self.parameters is not None:
                raise RegressionError('An equation cannot use ":". Write * for a product.')
            function = "*"
        elif function in CATEGORY_TESTS and (test := self._text_test(node, lag)):
            return test
        if function not in OPERATORS:
            _check_call(function, len(arguments))
        resolved = tuple(self._resolve(argument, lag) for argument in arguments)
        if function == "^" and resolved[0] == Parameter("e"):
            raise RegressionError("e is no constant in a formula. Write EXP(...) for e^(...).")
        return Call(function, resolved)

    def _change(self, call: Call, lag: int) -> Call:
        if len(call.arguments) != 1:
            raise RegressionError(
                "DIFF takes one column, as in DIFF(Ads). For the change over 12 rows, write "
                "(Ads - LAG(Ads, 12))."
            )
        # Each DIFF doubles what is inside it.
        if sum(isinstance(n, Call) and n.function == "DIFF" for n in walk(call)) > _MOST_DIFFS:
            raise RegressionError(f"A term has over {_MOST_DIFFS} DIFFs in one another. Use fewer.")
        return Call("DIFF", tuple(self._resolve(call.arguments[0], lag + i) for i in (0, 1)))

    def _date_part(self, call: Call, lag: int) -> Variable:
        dates = self._resolve(call.arguments[0], lag) if len(call.arguments) == 1 else None
        if not isinstance(dates, Variable) or dates.part or dates.column not in self.scope.x_names:
            raise RegressionError(
                f"{call.function} takes one column of x, which holds dates: {call.function}(Date)."
            )
        return replace(dates, part=call.function)

    def _text_test(self, call: Call, lag: int) -> Call | None:
        """A column compared with a text, which then stands second."""
        sides = sorted(call.arguments, key=lambda side: isinstance(side, Label))
        if len(sides) != 2 or not isinstance(label := sides[1], Label):
            if call.function == "EXACT":
                raise RegressionError('EXACT takes a column and a text: EXACT(Region, "South").')
            return None
        if self.parameters is not None:
            raise RegressionError(
                f"An equation cannot use the text {quote(label.text)}. Put the test in a column "
                'of its own, or list terms without "y =" and their coefficients.'
            )
        column = self._resolve(sides[0], lag)
        if not isinstance(column, Variable):
            raise _misplaced_text(label)
        return Call(call.function, (column, Label(0.0, label.text, column=column.column)))

    def _name(self, node: Variable | Parameter, lag: int) -> Expression:
        typed = node.name
        column = self.scope.column(typed) if self.only in (None, typed) else None
        if column is not None:
            return Variable(column, lag)
        if self.parameters is None and isinstance(node, Parameter) and typed.lower() in _TRUTHS:
            return _TRUTHS[typed.lower()]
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


def _misplaced_text(label: Label) -> RegressionError:
    return RegressionError(
        f"The text {quote(label.text)} can only be compared with a column, as in "
        '(Region="South"). A column\'s name goes in [square brackets], not in quotation marks.'
    )


def _ask_if_r_differs(summands: Sequence[Expression], scope: Scope, y: str) -> None:
    """Whoever writes ~ may mean R's * and log, or Excel's. Each offer settles every doubt."""
    has_log = [
        any(isinstance(n, Call) and n.function == LOWER_CASE_LOG for n in walk(summand))
        for summand in summands
    ]
    typed = [_crossed_groups(summand) for summand in summands]
    if not any(has_log) and all(len(groups) == 1 for groups in typed):
        return

    def read(log: str) -> list[list[Term]]:
        resolve = _Resolver(scope, None, log=log).resolve_whole
        return [[tuple(map(resolve, group)) for group in groups] for groups in typed]

    in_r, in_excel = read("LN"), read("LOG10")
    factors = [frozenset(filter(variables, chain(*groups))) for groups in in_excel]
    is_lone = [
        len(_varying(groups)) > 1 and not any(other < own for other in factors)
        for groups, own in zip(in_excel, factors, strict=True)
    ]
    if not any(has_log) and not any(is_lone):
        return

    def offer(terms: list[list[Term]], crossed: bool, only_doubts: bool) -> str:
        spelt: list[str] = []
        for groups, lone, log in zip(terms, is_lone, has_log, strict=True):
            if lone or log or not only_doubts:
                spelt += map(_spelt, _lower_products(groups) if lone and crossed else [])
                spelt.append(_spelt(tuple(chain(*groups))))
        return ("" if only_doubts else f"{y} ~ ") + " + ".join(dict.fromkeys(spelt))

    is_long = len(offer(in_r, True, False)) > _LONGEST_OFFER
    doubts = [
        ("* may be a product with its parts, as in R, or the product alone", any(is_lone)),
        ("log may be the natural logarithm, as in R, or base 10, as in Excel", any(has_log)),
    ]
    raise RegressionError(
        f"In a model with ~, {'; and '.join(doubt for doubt, holds in doubts if holds)}. Which do "
        f"you mean? {'For those terms write' if is_long else 'Write'} "
        f'"{offer(in_r, True, is_long)}" for the first, or '
        f'"{offer(in_excel, False, is_long)}" for the second.'
    )


def _crossed_groups(node: Expression) -> list[list[Expression]]:
    """What * joins in a term as it was typed; each is a list of what : joins."""
    if not isinstance(node, Call) or node.function not in ("*", PRODUCT_ALONE, BRACKETS):
        return [[node]]
    left, *right = map(_crossed_groups, node.arguments)
    if node.function == PRODUCT_ALONE:
        return [*left[:-1], left[-1] + right[0][0], *right[0][1:]]
    return left + right[0] if right else left


def _varying(groups: list[Term]) -> list[Term]:
    return [group for group in dict.fromkeys(groups) if variables(*group)]


def _lower_products(groups: list[Term]) -> list[Term]:
    parts = _varying(groups)
    sizes = range(1, len(parts) if len(parts) <= _MOST_CROSSED else 2)
    return [tuple(chain(*some)) for size in sizes for some in combinations(parts, size)]


def _spelt(term: Term) -> str:
    within = 2 if len(term) == 1 else 3
    return PRODUCT_ALONE.join(render(factor, spelt_leaf, within) for factor in term)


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


def _is_change_in_y(left: Expression, scope: Scope) -> bool:
    if not (isinstance(left, Call) and left.function == "DIFF" and len(left.arguments) == 1):
        return False
    inner = left.arguments[0]
    if isinstance(inner, Variable | Parameter) and scope.is_y(inner.name):
        return True
    raise RegressionError(
        "On the left side, DIFF takes y alone. Write DIFF(y), and transform y in the y argument, "
        "as in LN(A2:A9)."
    )


def _is_log_of_y(left: Expression, scope: Scope) -> bool:
    is_log = isinstance(left, Call) and left.function == "LN" and len(left.arguments) == 1
    inner = left.arguments[0] if isinstance(left, Call) and is_log else left
    if isinstance(inner, Variable | Parameter) and scope.is_y(inner.name):
        return is_log
    if isinstance(left, Call) and left.function == LOWER_CASE_LOG:
        raise RegressionError(
            "log may be the natural logarithm, as in R, or base 10, as in Excel. Which do you "
            "mean? For the first, write LN(y) on the left side. For the second, write y there, "
            "and take the logarithm in the y argument, as in LOG10(A2:A9)."
        )
    also = "" if scope.y_name == "y" else f' ("{scope.y_name}" stands for y too)'
    raise RegressionError(
        f"The left side of a model must be y, LN(y) or DIFF(y){also}. To transform y in another "
        "way, do so in the y argument, as in SQRT(A2:A9)."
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
            f"{suggestion(function, [*FUNCTIONS, *DATE_PARTS, 'LAG', 'POWER'], 30)} A header that "
            "has brackets goes in [square brackets], and a product needs *."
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
