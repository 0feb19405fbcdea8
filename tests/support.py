"""What tests share: the way to skip, the reference data, and reading result tables."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def require(available, reason):
    """Skip where an outside tool or data set is absent. CI must have them all."""
    if available:
        return
    if os.environ.get("CI"):
        pytest.fail(f"CI may not skip: {reason}")
    pytest.skip(reason)


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    require(path.exists(), f"the reference data ../shared/data/{name} is not here")
    return path


def rows_by_label(table):
    """{row label: {column label: cell}}, without the notes."""
    header, *rows = table
    return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows if not is_note(row)}


def column(table, label):
    position = table[0].index(label)
    return [row[position] for row in table[1:] if not is_note(row)]


def figures(table):
    """A Statistic, Value table as a dict."""
    return {row[0]: row[1] for row in table[1:] if not is_note(row)}


def is_note(row):
    return isinstance(row[0], str) and row[0].startswith("Note: ")


def notes(table):
    return " ".join(row[0] for row in table if is_note(row))


def with_header(**columns):
    """Named columns as the rows of a range."""
    values = [list(c.tolist() if hasattr(c, "tolist") else c) for c in columns.values()]
    return [list(columns), *map(list, zip(*values, strict=True))]
