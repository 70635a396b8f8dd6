"""What may change: values to vary, pieces to place, edits to a board, parameters of a model."""
