"""Results as labelled tables, each written once for every model and method."""
