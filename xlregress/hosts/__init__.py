"""Thin, generated bridges from spreadsheet programs to `xlregress.functions`."""
