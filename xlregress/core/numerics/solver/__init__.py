"""Linear least squares that spends effort only where the data needs it."""
