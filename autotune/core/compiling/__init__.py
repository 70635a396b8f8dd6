"""The three ways to run a kernel: tuned, stock and as Python. `core/jit.py` picks one."""
