"""What the mathematics says cannot matter: row order, units, offsets, a blank for a dropped row."""

import numpy as np
import pytest

from tests.cases import shops
from tests.support import close, is_note, ranges
from xlregress import functions as f

SEEDS = pytest.mark.parametrize("seed", range(4))
TABLES = pytest.mark.parametrize(
    "function", [f.REGFIT, f.REGFTEST, f.REGANOVA, f.REGEFFECTS], ids=lambda g: g.__name__
)
MODELS = pytest.mark.parametrize(
    "model", ["linear", "cubic", "power", "Price + Region + Price*Region"]
)


def run(function, data, model, options=None):
    table = function(
        ranges(data, "Sales"),
        ranges(data, "Price", "Ads", "Region"),
        model,
        options,
        ranges(data, "W"),
    )
    assert len(table) > 1
    return [row for row in table if not is_note(row)]


@SEEDS
@TABLES
@MODELS
def test_row_order(seed, function, model):
    data, order = shops(seed=seed), np.random.default_rng(seed).permutation(60)
    shuffled = {name: values[order] for name, values in data.items()}
    assert run(function, shuffled, model) == close(run(function, data, model), rel=1e-8)


@SEEDS
@TABLES
@MODELS
def test_a_blank_is_a_dropped_row(seed, function, model):
    data, name = shops(seed=seed), ("Sales", "Price", "Region", "W")[seed]
    blanked = data | {name: [None if i % 9 == 4 else v for i, v in enumerate(data[name].tolist())]}
    shorter = {key: values[np.arange(60) % 9 != 4] for key, values in data.items()}
    assert run(function, blanked, model) == close(run(function, shorter, model))


@pytest.mark.parametrize(
    ("x_unit", "y_unit", "offset"),
    [(1e150, 1e-150, 0), (1e-150, 1e150, 0), (1e150, 1e150, 0), (1, 1e-3, 1e6)],
)
@pytest.mark.parametrize(
    ("function", "options"),
    [
        (f.REGFIT, "se=HC3; show=Price, Ads, t Stat, P-value"),
        (f.REGFIT, "se=newey-west; show=Price, Ads, t Stat"),
        (f.REGSTATS, "show=R Square, F, R Square of y, Predicted R Square, Durbin-Watson"),
        (f.REGRESID, "show=Studentized, Cook's D"),
        (f.REGANOVA, "show=Price, Region, F"),
        (f.REGEFFECTS, "show=Standardized coefficient, Partial correlation, VIF"),
        (f.REGCHECK, "show=Statistic"),
    ],
)
def test_units_and_offsets(function, options, x_unit, y_unit, offset):
    data = shops()
    moved = data | {
        "Price": data["Price"] * x_unit + offset,
        "Sales": (data["Sales"] + offset) * y_unit,
    }
    assert run(function, moved, None, options) == close(
        run(function, data, None, options), rel=1e-6
    )
