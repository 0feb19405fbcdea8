"""Tables that need no fit."""
