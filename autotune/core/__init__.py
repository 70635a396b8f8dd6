"""What every layer shares: errors, estimates, the clock, checked files, and compiling."""
