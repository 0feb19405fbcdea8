"""Forecasts of an equally spaced series, their test on its last periods, and seasonal indices."""
