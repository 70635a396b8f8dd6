"""The compiled parts of the built-in models."""
