"""The worksheet functions, as every host calls them."""

from xlregress.functions.declaration import DECLARATIONS
from xlregress.sheet.cells import CellError

__all__ = ["DECLARATIONS", "CellError"]
