"""What tests share: the way to skip, the reference data, and reading result tables."""

import os
from pathlib import Path

import pytest

from xlregress.functions import CellError
from xlregress.functions.worksheet import UNEXPECTED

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


def ranges(data, *names):
    """Some of a dict's columns as one range with headers."""
    return with_header(**{name: data[name] for name in names})


def close(expected, rel=1e-9, abs=0.0):
    """For a number, or rows of numbers and text, also from pandas and numpy."""
    values = expected.tolist() if hasattr(expected, "tolist") else expected
    if isinstance(values, list) and not all(isinstance(value, float | int) for value in values):
        return [close(value, rel, abs) for value in values]
    return (
        values if isinstance(values, str | CellError) else pytest.approx(values, rel=rel, abs=abs)
    )


def printed(expected):
    """Equal to a figure printed to about six decimals."""
    return pytest.approx(expected, rel=1e-6, abs=1e-6)


def failure(result, error=None):
    """The sentence of a failed function."""
    ((code, sentence),) = result
    assert isinstance(code, CellError)
    assert code is (error or code)
    assert UNEXPECTED not in sentence
    return sentence
