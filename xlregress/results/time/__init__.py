"""Forecasts and seasons."""
