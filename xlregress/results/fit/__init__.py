"""The tables of one fit, each written once for every model and method."""
