"""What the tests of both hosts share."""

import pytest

# Whatever Python or xlwings might pick up from a document's folder.
_MODULES = "numpy scipy xlwings xlregress pickle json subprocess struct runpy sitecustomize"


def assert_same(found, expected):
    """Equal tables, up to the rounding by which two builds of numpy may differ."""
    found, expected = (r if isinstance(r, list) else [[r]] for r in (found, expected))
    assert len(found) == len(expected)
    for found_row, expected_row in zip(found, expected, strict=True):
        assert list(found_row) == [
            pytest.approx(cell, rel=1e-7, abs=1e-10) if isinstance(cell, float) else cell
            for cell in expected_row
        ]


def plant_decoys(folder):
    """Fill a folder with modules that leave a `.ran` file there if they are ever imported."""
    folder.mkdir()
    for name in _MODULES.split():
        (folder / f"{name}.py").write_text("open(__file__ + '.ran', 'w').close()\n")
    return folder


def beside(rows, label):
    """The cells to the right of a label in the first column."""
    return next(row[1:] for row in rows if row[0] == label)
