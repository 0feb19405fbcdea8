"""The tables that a fit to a yes or no, or to counts, has in place of the usual ones."""
