"""Writing a book as an .xlsx file."""
