"""How findings put figures, intervals and tests."""

import math

import numpy as np

from xlregress.vocabulary.phrases import percent


def figure(value: float, digits: int = 4) -> str:
    """Significant digits, so that a small slope never reads as 0.00."""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.0f}"
    if 1e-7 <= abs(value) < 1:
        return np.format_float_positional(value, digits, fractional=False, trim="-")
    return f"{value + 0.0:.{digits}g}".replace("e", "E")


def between(lower: float, upper: float, level: float, unit: str, digits: int = 4) -> str:
    if not math.isfinite(lower + upper) or lower == upper:
        return ""
    ends = f"{figure(lower, digits)}{unit} to {figure(upper, digits)}{unit}"
    return f" ({percent(level)} interval {ends})"


def significance(statistic: str, p: float, level: float) -> str:
    p_text = "p < 0.001" if p < 0.001 else f"p = {figure(p, 3)}"
    evidence = f"at the {percent(1 - level)} level ({statistic}, {p_text})"
    if p < 1 - level:
        return f"The equation as a whole is significant {evidence}."
    return f"The equation as a whole is not significant {evidence}: chance could give it."
