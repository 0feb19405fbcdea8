"""A workbook as plain data, and its one look."""
