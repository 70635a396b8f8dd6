"""The compiled loops. They take plain arrays, and their callers do the checking."""
