"""What reports and templates hold."""
