"""Metrics by name, goals on them, and one score."""
