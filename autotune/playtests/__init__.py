"""What came back from the table, set beside the game."""
