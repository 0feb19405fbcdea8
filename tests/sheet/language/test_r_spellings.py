"""Where R and Excel read a model differently, and tests of categories as terms."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.cases import shops
from tests.support import close, column, failure, ranges, with_header
from xlregress.functions import REGEQUATION, REGFIT, REGFORECAST, REGRESID

DATA = shops()
DATA |= {"Unit cost": DATA["W"], "Day": np.arange(60.0) % 3 + 1, "Open": np.arange(60) % 4 == 0}
DATA["Grade"] = np.array(["a", "A", 'b "x"', "a", "A"] * 12)
FRAME = pd.DataFrame(DATA)
SALES, TABLE = ranges(DATA, "Sales"), ranges(DATA, *DATA)


def assert_fits_as(model, formula, options=None):
    fitted = column(REGRESID(SALES, TABLE, model, options), "Fitted")
    expected = smf.ols(formula, FRAME).fit().fittedvalues
    assert fitted == close(np.exp(expected) if formula.startswith("np.log") else expected)


@pytest.mark.parametrize(
    ("model", "first", "second"),
    [
        ("Sales ~ Price*Ads", "Price*Ads", "Price:Ads"),
        ("y ~ W + (Price*Region)", "W + Price*Region", "W + Price:Region"),
        ("y ~ Price*Ads*[Unit cost]", "Price*Ads*W", "Price:Ads:W"),
        ("y ~ Price*Ads:W", "Price*Ads:W", "Price:Ads:W"),
        ("y ~ Price*Ads + Price*W", "Price*Ads + Price*W", "Price:Ads + Price:W"),
        ("y ~ 2*Region*(1/Ads)", "Region*I(1/Ads)", "Region:I(1/Ads)"),
        ("y ~ (1 + log(Ads))^2", "I((1 + np.log(Ads))**2)", "I((1 + np.log10(Ads))**2)"),
        ("LN(y) ~ log(Ads)*Price", "np.log(Ads)*Price", "np.log10(Ads):Price"),
    ],
)
def test_a_question_offers_two_models_that_work(model, first, second):
    offers = re.findall(r'"(.*?)"', failure(REGFIT(SALES, TABLE, model)))
    y = "np.log(Sales)" if model.startswith("LN") else "Sales"
    for offer, formula in zip(offers, (first, second), strict=True):
        assert_fits_as(offer, f"{y} ~ {formula}")


@pytest.mark.parametrize(
    ("model", "formula"),
    [
        ("Price*Ads", "Price:Ads"),
        ("Price:Ads^2", "Price:I(Ads**2)"),
        ("y ~ Price + Price*Ads", "Price + Price:Ads"),
        ("y ~ 2*Price + Ads*Ads", "Price + I(Ads**2)"),
        ("y ~ LOG(Ads) + log(Price, 2)", "np.log(Ads) + np.log(Price)"),
        ("(1 + log(Ads))^2", "I((1 + np.log10(Ads))**2)"),
        ('Price + Price*(Region="south")', "Price + I(Price*(Region=='South'))"),
        ("y ~ (“West”<>Region) + (Open=TRUE)", "I(Region!='West') + Open"),
        ('IF(Region="West", Ads, 0)', "I(Ads*(Region=='West'))"),
    ],
)
def test_what_is_clear_is_fitted(model, formula):
    assert_fits_as(model, f"Sales ~ {formula}")


@pytest.mark.parametrize(
    ("model", "formula", "options"),
    [
        ("Region + Price + Price*Region", "Price*Region", None),
        ("Day + Open", "C(Day) + Open", "categorical=Day, Open"),
        ("Grade", "Grade", "case=keep"),
    ],
)
def test_printed_terms_can_be_typed(model, formula, options):
    printed = REGEQUATION(SALES, TABLE, model, options)
    terms = re.split(r" [-+] [\d.E-]+\*", printed)[1:]
    assert_fits_as("Sales ~ " + " + ".join(terms), f"Sales ~ {formula}", options)


def test_a_test_of_a_category_forecasts_and_prints():
    y, x = ["y", 1.0, 3.0, 7.0, 2.0], with_header(Name=["Al", "Bo", "Cy", "Di"])
    assert REGFORECAST(y, x, ["Cy", "Bo"], '(Name="Cy")') == close([[7], [2]])
    assert REGEQUATION(y, x, '(Name="Cy")') == 'y = 2 + 5*(Name="Cy")'


@pytest.mark.parametrize(
    ("model", "cure"),
    [
        ('(Region="Suoth")', 'Did you mean "South"'),
        ('(Price="South")', "categorical=Price"),
        ('Region="South"', 'Write (Region="South")'),
        ('"Price" + Ads', "square brackets"),
        ('(Region>"South")', "only be compared"),
        ("(Region>1)", "holds categories"),
        ("EXACT(Region)", "a column and a text"),
        ('y = a*(Region="South")', "column of its own"),
        ("log(Sales) ~ Price", "write LN(y)"),
        ("y = a*Price:Ads", "Write *"),
    ],
)
def test_mistakes_name_their_cure(model, cure):
    assert cure in failure(REGFIT(SALES, TABLE, model))
