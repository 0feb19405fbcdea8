"""Linear methods that pull the coefficients towards 0 or a prior."""
