"""Results as tables keyed by field, and their rendering as cells."""
