import pytest

from tests.cases import X, Y, shops
from tests.support import column, failure, notes, ranges, with_header
from xlregress.core.model.expression import render
from xlregress.functions import REGFIT
from xlregress.sheet.language.models import read_model

DATA = shops() | {"Unit cost": shops(seed=2)["W"], "GDP ($, bn)": shops(seed=3)["W"]}
SALES, TABLE = ranges(DATA, "Sales"), ranges(DATA, *DATA)


@pytest.mark.parametrize(
    ("model", "terms"),
    [
        ("price+ln(ADS) + Price^2 + 1/Ads", ["Price", "LN(Ads)", "Price^2", "1/Ads"]),
        ("[Unit cost] + unit cost^2", ["Unit cost", "Unit cost^2"]),
        ("GDP ($, bn) + Price", ["GDP ($, bn)", "Price"]),
        ("Sales ~ x1 + x2*x1 + Price*Ads + Ads*Ads", ["Price", "Price*Ads", "Ads^2"]),
        (
            "Region + Price + Price*Region",
            ["Region[South]", "Region[West]", "Price", "Price*Region[South]", "Price*Region[West]"],
        ),
        (
            "(Price + Ads)*W + (Price>10) + MAX(Ads - 10; 0)",
            ["(Price + Ads)*W", "Price>10", "MAX(Ads - 10, 0)"],
        ),
    ],
)
def test_terms_are_named_by_header(model, terms):
    assert column(REGFIT(SALES, TABLE, model), "Term") == ["Intercept", *terms]


@pytest.mark.parametrize(
    ("model", "cure"),
    [
        ("exponental", 'Did you mean "exponential"'),
        ("poly11", "poly2 to poly10"),
        ("Price + Adds", 'Did you mean "Ads"'),
        ("Price + ", "ends too soon"),
        ("2Price + Ads", "write * for a product"),
        ("LG(Price)", 'Did you mean "LOG"'),
        ("LN(Price, 2)", "takes 1"),
        ("Price - 1", "intercept=no"),
        ("1 + Price", "uses no column"),
        ("LN(Region)", "holds categories"),
        ("Price + Sales", "cannot explain itself"),
        ("SQRT(y) ~ Price", "y, LN(y) or DIFF(y)"),
        ("x + x^2", "several columns"),
        ("a*EXP(b*Price)", 'starts with "y = "'),
        ("y = a*EXP(-(Price-m)^2)", "Add brackets"),
        ("y = a*Price^b^c", "Add brackets"),
        ("y = a*e^(b*Price)", "EXP"),
        ("y = Price + Ads", "no parameter"),
        ("LAG(Price, 0.5)", "whole number"),
        ("intercept=no", "argument after model"),
        ("level = 99%; se=HC3", "argument after model"),
        (False, "argument after model"),
        ([["level", 0.9]], "argument after model"),
        ("(" * 3000 + "Price" + ")" * 3000, "nests more than"),
        ("LN(Price)+" * 2000, "characters long"),
        ("__import__('os').getcwd()", "cannot be read"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mistakes_name_their_cure(model, cure):
    assert cure in failure(REGFIT(SALES, TABLE, model))


def test_a_long_list_of_terms_is_not_deep():
    names = tuple(f"c{j}" for j in range(600))
    assert len(read_model(" + ".join(f"LN({name})" for name in names), names, "y").terms) == 600


@pytest.mark.parametrize(
    "text", ["a - (b - x)", "a/(b*x)", "(-x)^2*a", "-(x^2)*a", "(a^b)^x", "a*x^(-2)", "-(a + x)"]
)
def test_rendering_keeps_the_meaning(text):
    equation = read_model(f"y = {text}", ("x",), "y").equation
    assert read_model(f"y = {render(equation)}", ("x",), "y").equation == equation


def test_a_family_wins_over_a_column_of_its_name():
    x = with_header(Power=X, Mass=[3.0, 1.0, 4.0, 1.0, 5.0])
    assert "[Power]" in notes(REGFIT(["y", *Y], x, "Power"))
    assert column(REGFIT(["y", *Y], x, "[Power]"), "Term") == ["Intercept", "Power"]


def test_too_many_terms_are_refused_at_once():
    ids = [f"id{i // 2}" for i in range(6000)]
    assert '"x" has 3,000 categories' in failure(REGFIT(list(range(6000)), ids))
    assert "3,000 terms" in failure(REGFIT(Y, [[value] * 300 for value in X], "poly10"))
