"""Statistics that need no model: correlation, description and sample size."""
