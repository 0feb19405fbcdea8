"""Linear methods that withstand outliers."""
