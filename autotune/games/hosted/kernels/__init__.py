"""The host: it applies the board's own kernels to pawns that are counters of a machine."""
