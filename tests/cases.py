"""Small data sets with known answers."""

import numpy as np

URAL_Y = [68.8, 61.2, 59.9, 56.7, 55.0, 54.3, 49.3]
URAL_X = [45.1, 59.0, 57.2, 61.8, 58.8, 47.2, 55.2]
# Intercept 2.2, slope 0.6, R² 0.6.
Y = [2.0, 4.0, 5.0, 4.0, 5.0]
X = [1.0, 2.0, 3.0, 4.0, 5.0]


def shops(rows=60, seed=1):
    """Made-up columns for statsmodels' formulas: y, two numbers, a category and weights."""
    random = np.random.default_rng(seed)
    price, ads = random.uniform(5, 15, rows), random.uniform(1, 30, rows)
    region = random.choice(["North", "South", "West"], rows)
    sales = 200 - 6 * price + 20 * np.log(ads) + 9 * (region == "South")
    sales += random.normal(size=rows) * price
    weights = random.uniform(0.2, 3, rows)
    return {"Sales": sales, "Price": price, "Ads": ads, "Region": region, "W": weights}
