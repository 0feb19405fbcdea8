"""From cells and typed text to a fitted sample."""
