"""What a fit means and whether it can be trusted: its equation, checks and findings."""
