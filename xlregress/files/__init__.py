"""Data files, as people save them, to cells."""

from xlregress.files.reading import read_table
from xlregress.files.table import DataTable

__all__ = ["DataTable", "read_table"]
