"""Compiling what a turn does with the rows of tables, and with piles of them."""
