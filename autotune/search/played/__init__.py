"""Tuning a game that has to be played."""
