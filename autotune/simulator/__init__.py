"""Games that are played, not solved: a Chain with random rolls, or a model in Python."""
