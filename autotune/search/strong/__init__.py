"""Scoring versions of a game that has strong play, whose player must first learn each one."""
