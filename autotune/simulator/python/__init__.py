"""Playing a model in other processes, and summing up its games. Knows no search."""
