"""Tables that set several fits side by side."""
