"""The texts that users type: options and models."""
