"""The rules of `process/seats.py`, compiled."""

from autotune.core.jit import inline
from autotune.process import seats

settle = inline(seats.settle)
is_bankrupt = inline(seats.is_bankrupt)
sole_leader = inline(seats.sole_leader)
changes_lead = inline(seats.changes_lead)
