"""Cells to columns, options and model text to settings, results to labelled tables."""
