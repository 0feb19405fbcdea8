"""Methods that are linear in their coefficients, and the two ways in which all such start."""
