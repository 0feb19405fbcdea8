"""The worksheet functions, as every host calls them.

Each takes cells (a scalar, rows, or a flat list for a column) and returns rows or a scalar. Bad
input gives an error value and a sentence, never an exception.
"""

# The order of these imports is the order of the reference.
# isort: off
from xlregress.functions import regression, correlation  # noqa: F401

# isort: on
from collections.abc import Callable

from xlregress.functions.declaration import DECLARATIONS
from xlregress.sheet.cells import CellError, Result

_BY_NAME = {
    name: declaration.call
    for declaration in DECLARATIONS.values()
    for name in (declaration.name, declaration.alias)
    if name
}
globals().update(_BY_NAME)
__all__ = ["DECLARATIONS", "CellError", *_BY_NAME]


def __getattr__(name: str) -> Callable[..., Result]:
    """Tells type checkers what the names above are."""
    raise AttributeError(f"xlregress has no worksheet function {name}")
