"""Reports and templates as .xlsx files."""
