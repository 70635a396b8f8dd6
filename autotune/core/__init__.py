"""What every layer shares: the Chain, errors, reading and writing files, and compiling."""
