"""What is said of a fit to a yes or no, or to counts, and how often its checks fire."""

import numpy as np
import pytest
from scipy import special

from tests.support import column, rows_by_label, with_header
from xlregress.functions import REGCHECK, REGEXPLAIN, REGFIT


def verdicts(y, x, options):
    table = REGCHECK(with_header(y=y * 1.0), with_header(x=x), None, options)
    return {name: row["Verdict"] for name, row in rows_by_label(table).items()}


def test_findings_speak_of_odds_and_percentage_points():
    y = ["Ill", *["yes"] * 10, *["no"] * 30, *["yes"] * 20, *["no"] * 20]
    findings = " ".join(column(REGEXPLAIN(y, ["Group", *"a" * 40, *"b" * 40]), "Findings"))
    assert "Group b goes with 3 times the odds of Ill = yes" in findings
    assert "25 percentage points higher" in findings


def test_findings_speak_of_rates():
    y, x = ["Claims", 1, 3, 5, 7], ["Group", *"aabb"]
    findings = " ".join(column(REGEXPLAIN(y, x, None, "method=poisson"), "Findings"))
    assert "3 times the expected Claims" in findings and "Claims is 4 higher" in findings


@pytest.mark.parametrize("method", ["logistic", "poisson"])
def test_checks_of_sound_data_fire_at_about_their_level(method):
    random, runs = np.random.default_rng(5), []
    for _ in range(500):
        x = random.normal(size=150)
        y = random.poisson(np.exp(1 + x / 2))
        y = random.random(150) < special.expit(x) if method == "logistic" else y
        runs.append(verdicts(y, x, f"method={method}"))
    rates = {name: np.mean([run[name] == "Problem" for run in runs]) for name in runs[0]}
    assert 0.02 < rates["Linearity"] < 0.08
    assert 0.02 < rates["Dispersion"] < 0.08 if method == "poisson" else not rates["Dispersion"]
    assert rates["Influence"] < 0.05


def test_overdispersion_is_found_and_both_cures_handle_it():
    random = np.random.default_rng(6)
    x = random.normal(size=150)
    y = random.negative_binomial(2, 2 / (2 + np.exp(1 + x / 2)))
    assert verdicts(y, x, "method=poisson")["Dispersion"] == "Problem"
    for cure in ("method=negative-binomial", "method=poisson; se=HC1"):
        assert verdicts(y, x, cure)["Dispersion"] == "Handled"


def test_a_curve_is_found():
    random = np.random.default_rng(7)
    x = random.normal(size=300)
    y = random.random(300) < special.expit(x + x * x - 1)
    assert verdicts(y, x, "method=logistic")["Linearity"] == "Problem"


def test_the_advice_on_a_line_through_0_and_1_runs():
    y, x = [0, 0, 1, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]
    assert "method=logistic" in column(REGEXPLAIN(y, x), "Findings")[0]
    assert column(REGFIT(y, x, None, "method=logistic"), "Odds Ratio")[1] > 1
