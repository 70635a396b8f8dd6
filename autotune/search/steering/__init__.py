"""Rough figures of a candidate, in microseconds. They only steer: the solver has the last word."""
