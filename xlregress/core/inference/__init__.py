"""What is worked out from a fit: tests, goodness, diagnostics, effects and predictions."""
